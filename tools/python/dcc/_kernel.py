"""Launching a kernel."""

import ctypes
import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _shortcut  # type: ignore[attr-defined]
from ._arrays import Array, find_gpu, view
from ._parameters import Parameter
from ._runtime import (
    IN_DEVICE,
    IN_HOST,
    Code,
    Extent,
    Grid,
    Memory,
    check,
    library,
    open_device,
    own_stream,
    wrap_cuda_stream,
)

SHAPE_OPTIONS = frozenset(("threads", "block", "shared_bytes"))
OPTIONS = SHAPE_OPTIONS | {"backend", "device", "stream"}
LEGACY_STREAM = 1  # CUDA's default one, for the driver and for DLPack


def to_size(value: Any, name: str) -> int:
    size = operator.index(value)
    if not 0 <= size < 2**63:
        raise ValueError(f"{name} cannot be {size}")
    return size


def to_extent(sizes: Any, name: str) -> Extent:
    sizes = sizes if isinstance(sizes, Sequence) else (sizes,)
    if not 1 <= len(sizes) <= 3:
        raise ValueError(f"{name} takes one to three sizes, not {len(sizes)}")
    return Extent(len(sizes), tuple(to_size(size, name) for size in sizes))


def make_grid(threads: Any = None, block: Any = None, shared_bytes: Any = 0) -> Grid:
    return Grid(
        Extent() if threads is None else to_extent(threads, "threads"),
        Extent() if block is None else to_extent(block, "block"),
        to_size(shared_bytes, "shared_bytes"),
    )


@functools.lru_cache(maxsize=256, typed=True)
def pack_grid(**options: Any) -> bytes:
    return bytes(make_grid(**options))


def to_stream(stream: Any) -> int:
    """PyTorch's streams have `cuda_stream`, and CuPy's `ptr`."""
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    return to_size(handle or LEGACY_STREAM, "stream")


class Kernel:
    """Call it with the kernel's arguments, by position or by name, and any of these:

    threads       one to three sizes; default: the length of the first writable span
    block         likewise; default: the kernel's
    shared_bytes  the size of dc::dynamic_shared
    backend       default: "cuda" if an array is on a GPU, and otherwise "cpu"
    device        among the backend's devices
    stream        the CUDA stream to queue it on; without one, the call returns when it is done

    If the kernel has a parameter with one of these names, the option has `_` after it.
    """

    def __init__(self, described: Any, code_for: Callable[[str], Code], max_threads: int) -> None:
        self.name: str = described["name"]
        self._described = described
        self._code_for = code_for
        self._max_threads = max_threads
        self._parameters = [Parameter(each) for each in described["parameters"]]
        self._names = [parameter.name for parameter in self._parameters]
        self._shape_options = SHAPE_OPTIONS.difference(self._names)
        written = [i for i, each in enumerate(self._parameters) if each.is_written]
        self._sized_by = written[0] if written and not any(described["reads_axis"][1:]) else -1
        self._plan: Any = None

    def __repr__(self) -> str:
        return f"<dcc kernel {self.name}({', '.join(self._names)})>"

    def dtype(self, parameter: str) -> np.dtype[Any]:
        """Of a parameter, or of its span's elements."""
        if parameter not in self._names:
            raise KeyError(f"{self!r} has no parameter '{parameter}'")
        return self._parameters[self._names.index(parameter)].dtype

    def __call__(self, /, *arguments: Any, **named: Any) -> None:
        if self._plan and (not named or named.keys() <= self._shape_options):
            try:
                grid = pack_grid(**named) if named else None
            except TypeError:  # a list of sizes, which cannot be a key
                grid = bytes(make_grid(**named))
            status = _shortcut.launch(self._plan, arguments, grid)
            if status is not None:
                return check(status)
        return self._launch(*self._bind(arguments, named))

    def _bind(self, arguments: Sequence[Any], named: dict[str, Any]) -> tuple[list[Any], Any]:
        if "ring" in self._described:
            raise TypeError(f"'{self.name}' is a ring kernel, which Python cannot start")
        if len(arguments) > len(self._names):
            raise TypeError(f"{self!r} takes {len(self._names)} arguments, not {len(arguments)}")
        rest = self._names[len(arguments) :]
        options = {}
        for name in named.keys() - rest:
            if name in self._names:
                raise TypeError(f"'{name}' is given twice")
            if name.removesuffix("_") not in OPTIONS:
                raise TypeError(f"{self!r} has no parameter or option '{name}'")
            options[name.removesuffix("_")] = named[name]
        if missing := [name for name in rest if name not in named]:
            raise TypeError(f"{self!r} is missing '{', '.join(missing)}'")
        return [*arguments, *(named[name] for name in rest)], options

    def _choose_device(self, values: list[Any], options: Any) -> tuple[str, int, bool]:
        """The backend, the index, and whether any array is there already."""
        pairs = zip(self._parameters, values, strict=True)
        gpus = {find_gpu(value, each.name) for each, value in pairs if each.is_span} - {None}
        if len(gpus) > 1:
            raise ValueError("the arrays are on different GPUs")
        gpu = gpus.pop() if gpus else None
        backend = options.get("backend") or ("cpu" if gpu is None else "cuda")
        index = to_size(options.get("device", gpu or 0), "device")
        if gpu is not None and (backend, index) != ("cuda", gpu):
            raise ValueError(f"the arrays are on cuda {gpu}, not on {backend} {index}")
        if options.get("stream") is not None and backend != "cuda":
            raise ValueError(f"a stream is for cuda, not for {backend}")
        return backend, min(index, 2**31 - 1), gpu is not None

    def _make_grid(self, arrays: list[Array], options: Any) -> Grid:
        grid = make_grid(**{name: options[name] for name in SHAPE_OPTIONS & options.keys()})
        if grid.threads.rank == 0 and self._sized_by < 0:
            raise TypeError(
                f"{self!r} needs threads=, since it reads a y or z index or has no writable span"
            )
        if grid.threads.rank == 0:
            size = self._parameters[self._sized_by].dtype.itemsize
            grid.threads = to_extent(arrays[self._sized_by].bytes // size, "threads")
        return grid

    def _launch(self, values: list[Any], options: Any) -> None:
        backend, index, is_resident = self._choose_device(values, options)
        is_queued = options.get("stream") is not None
        cuda_stream = to_stream(options.get("stream"))
        arrays = [
            each.check(view(value, each.name, cuda_stream)) if each.is_span else each.pack(value)
            for each, value in zip(self._parameters, values, strict=True)
        ]
        grid = self._make_grid(arrays, options)
        if is_resident or is_queued:
            stream = wrap_cuda_stream(index, cuda_stream)
        else:
            stream = own_stream(open_device(backend, index, self._max_threads))
        kernel = self._code_for(backend).find(self.name)
        memory = (Memory * len(arrays))()
        for slot, array in zip(memory, arrays, strict=True):
            slot.place = IN_HOST if array.gpu is None else IN_DEVICE
            slot.base, slot.bytes = array.address, array.bytes
        count = ctypes.c_size_t(len(arrays))
        check(library.dc_launch(stream, kernel, ctypes.byref(grid), memory, count))
        if is_resident and not is_queued:
            check(library.dc_stream_synchronize(stream))
        if backend == "cpu":
            self._learn(stream, kernel, values)

    def _learn(self, stream: Any, kernel: Any, values: list[Any]) -> None:
        """Lets `_shortcut` take later calls whose arrays have the formats that have just passed."""
        steps = []
        for parameter, value in zip(self._parameters, values, strict=True):
            dtype = parameter.dtype
            if parameter.is_span and isinstance(value, np.ndarray):
                try:
                    example: Any = value.data.format.encode()
                except (ValueError, BufferError):  # NumPy has no format for some structs
                    return
                kind = "W" if parameter.is_written else "R"
                steps.append((ord(kind), dtype.itemsize, example, value.itemsize))
            elif not parameter.is_span and dtype.kind in "biuf" and dtype != np.float16:
                steps.append((ord(dtype.kind), dtype.itemsize, dtype.type, dtype.itemsize))
            else:
                return
        entry = ctypes.cast(library.dc_launch, ctypes.c_void_p)
        self._plan = (entry.value, stream.value, kernel.value, self._sized_by, tuple(steps))
