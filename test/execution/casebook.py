"""What an execution case is, and how the outcome of its launch is judged."""

import itertools
import runpy
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Rng = np.random.Generator
Extent = int | tuple[int, ...]
Outputs = Callable[[str], Array]  # a writable span after the launch, flat, by its name

WORKLOADS = Path(__file__).with_name("workloads")


class Failure(Exception):
    """A case failed. The message says how."""


@dataclass
class Launch:
    """One launch: its arguments, and what the writable spans must hold after it."""

    args: dict[str, Any]  # arrays, or values as the command line takes them
    expect: Mapping[str, Array]
    threads: Extent | None = None
    block: Extent | None = None
    shared_bytes: int = 0
    flags: tuple[str, ...] = ()  # for the compiler
    tolerance: float = 0.0  # of `expect`, both relative and absolute
    verify: Callable[[Outputs], None] | None = None  # for outcomes that are not one fixed array
    kernel: str = ""  # if that is not the name of the case's function


@dataclass
class Declaration:
    """A function of a cases.py, as `@case` leaves it."""

    make: Callable[..., Launch]
    source: str
    variants: dict[str, Sequence[Any]] = field(default_factory=dict)


@dataclass
class Case:
    name: str
    source: Path  # if it has no suffix, each suffix is the same kernel in another language
    kernel: str
    make: Callable[..., Launch]

    @property
    def title(self) -> str:
        """As `barriers/scan n=64`."""
        return f"{self.source.parent.name}/{self.name}"

    def launch(self, **options: Any) -> Launch:
        return self.make(np.random.default_rng(zlib.crc32(self.name.encode())), **options)


def case(
    source: str = "", /, **variants: Sequence[Any]
) -> Callable[[Callable[..., Launch]], Declaration]:
    """Declares a case for the kernel that has the decorated function's name.

    `source` is the stem of the kernel's file, if that has another name; with a suffix, the case is
    for that language alone. The function takes a seeded generator and returns a Launch. It is
    called once for each combination of the `variants`.
    """
    return lambda make: Declaration(make, source or make.__name__, variants)


def load(folder: Path) -> Iterator[Case]:
    for kernel, declared in runpy.run_path(str(folder / "cases.py")).items():
        if not isinstance(declared, Declaration):
            continue
        for values in itertools.product(*declared.variants.values()):
            variant = dict(zip(declared.variants, values, strict=True))
            name = " ".join([kernel, *(f"{key}={value}" for key, value in variant.items())])
            yield Case(name, folder / declared.source, kernel, partial(declared.make, **variant))


def require(holds: Any, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


def compare(what: str, got: Array, want: Array, tolerance: float = 0.0) -> None:
    """Fails at the first element that differs, and gives its index in the shape of `want`."""
    require(got.size == want.size, f"{what} has {got.size} elements, expected {want.size}")
    got = got.reshape(want.shape)
    if want.dtype.names:
        for name in want.dtype.names:
            compare(f"{what}.{name}", got[name], want[name], tolerance)
        return
    if got.dtype.kind == "f":
        same = np.isclose(got, want, rtol=tolerance, atol=tolerance, equal_nan=True)
    else:
        same = got == want
    if wrong := np.argwhere(~same).tolist():
        at = tuple(wrong[0])
        raise Failure(
            f"{what}{wrong[0]} is {got[at]}, expected {want[at]}; "
            f"{len(wrong)} of {same.size} differ"
        )


def judge(launch: Launch, outputs: Outputs) -> None:
    require(launch.expect or launch.verify, "the case expects nothing")
    for name, want in launch.expect.items():
        compare(name, outputs(name), want, launch.tolerance)
    if launch.verify:
        launch.verify(outputs)


def zeros(shape: Extent, dtype: Any = np.int32) -> Array:
    return np.zeros(shape, dtype)


def blank(expect: dict[str, Array]) -> dict[str, Array]:
    """Zeroed arguments for the spans of `expect`, with the same types and shapes."""
    return {name: np.zeros_like(want) for name, want in expect.items()}
