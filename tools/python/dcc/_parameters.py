"""A kernel's parameters, and the checks that their arguments must pass."""

import numbers
from typing import Any

import numpy as np

from ._arrays import Array, view


def to_dtype(described: Any) -> np.dtype[Any]:
    """From a type of a module's description."""
    if isinstance(described, str):
        return np.dtype(described)
    if described["kind"] != "struct":
        element = to_dtype(described["element"])
        return np.dtype((element.base, (described["count"], *element.shape)))
    fields = described["fields"]
    return np.dtype(
        {
            "names": [field["name"] for field in fields],
            "formats": [to_dtype(field["type"]) for field in fields],
            "offsets": [field["offset"] for field in fields],
            "itemsize": described["size"],
        }
    )


def to_number(value: Any, dtype: np.dtype[Any], name: str) -> Any:
    """Refuses what a cast would change: a fraction for an integer, or a value out of range."""
    kinds: Any = {"b": bool | np.bool_, "f": numbers.Real}.get(dtype.kind, numbers.Integral)
    if not isinstance(value, kinds):
        raise TypeError(f"'{name}' takes {dtype}, not {type(value).__name__}")
    if dtype.kind == "f":
        with np.errstate(over="ignore"):
            fits = np.isfinite(dtype.type(value)) or not np.isfinite(float(value))
    else:
        fits = dtype.kind == "b" or np.iinfo(dtype).min <= int(value) <= np.iinfo(dtype).max
    if not fits:
        raise OverflowError(f"'{name}' takes {dtype}, which cannot hold {value}")
    return value


def fill(target: np.ndarray[Any, Any], value: Any, name: str) -> None:
    """A vector or an array takes a sequence. A struct takes a mapping, a record or a sequence."""
    fields = target.dtype.names
    if target.ndim == 0 and fields is None:
        target[()] = to_number(value, target.dtype, name)
        return
    keys: Any = range(len(target)) if target.ndim else fields
    if isinstance(value, np.void | np.ndarray) and value.dtype.names and not value.ndim:
        value = {field: value[field][()] for field in value.dtype.names}
    if isinstance(value, dict) and not target.ndim:
        if set(value) != set(keys):
            raise TypeError(f"'{name}' has the fields {', '.join(keys)}, not {', '.join(value)}")
        value = [value[key] for key in keys]
    if not isinstance(value, list | tuple | np.ndarray) or len(value) != len(keys):
        raise TypeError(f"'{name}' takes {len(keys)} values, not {value!r}")
    for key, part in zip(keys, value, strict=True):
        if target.ndim:
            fill(target[key, ...], part, f"{name}[{key}]")
        else:
            fill(target[key], part, f"{name}.{key}")


class Parameter:
    def __init__(self, described: Any) -> None:
        self.name: str = described["name"]
        self.is_span: bool = described["span"]
        self.is_written: bool = not described["read_only"]
        self.dtype = to_dtype(described["type"])

    def pack(self, value: Any) -> Array:
        packed = np.zeros((), self.dtype)
        fill(packed, value, self.name)
        return view(packed, self.name, None)

    def check(self, array: Array) -> Array:
        wanted = self.dtype.base
        is_raw = wanted.names is not None and array.dtype == np.dtype(("V", wanted.itemsize))
        if array.dtype != wanted and not is_raw:
            raise TypeError(f"'{self.name}' takes an array of {wanted}, not of {array.dtype}")
        if not array.is_contiguous:
            raise ValueError(f"'{self.name}' is not contiguous in C order")
        if self.is_written and array.is_read_only:
            raise ValueError(f"'{self.name}' is read-only, but the kernel may write to it")
        if array.bytes % self.dtype.itemsize != 0:
            raise ValueError(
                f"'{self.name}' takes groups of {self.dtype.itemsize // wanted.itemsize} numbers, "
                f"but has {array.bytes // wanted.itemsize}"
            )
        return array
