"""The C API of <dotcompute/runtime.h>, through ctypes."""

import ctypes
import functools
import json
import weakref
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

IN_HOST, IN_DEVICE = 0, 2


class Error(RuntimeError):
    """A failure of the compiler, of a device or of a kernel."""


class DeviceOptions(ctypes.Structure):
    _fields_ = (("backend", c_char_p), ("index", c_int), ("max_threads", c_int))


class Memory(ctypes.Structure):
    _fields_ = (("place", c_int), ("base", c_void_p), ("offset", c_size_t), ("bytes", c_size_t))


class Extent(ctypes.Structure):
    _fields_ = (("rank", c_int64), ("size", c_int64 * 3))


class Grid(ctypes.Structure):
    _fields_ = (("threads", Extent), ("block", Extent), ("shared_bytes", c_int64))


def find_prefix() -> Path:
    """Every way to install dcc puts this package somewhere below its `bin` and `lib`."""
    for folder in Path(__file__).absolute().parents:
        if (folder / "bin/dcc").exists() and (folder / "lib/libdcc-runtime.so").exists():
            return folder
    raise ImportError(f"no folder above {Path(__file__).parent} holds bin/dcc and its runtime")


PREFIX = find_prefix()
library = ctypes.CDLL(str(PREFIX / "lib/libdcc-runtime.so"))
library.dc_last_error.restype = c_char_p
library.dc_device_stream.restype = c_void_p


def check(status: int) -> None:
    if status != 0:
        raise Error(library.dc_last_error().decode(errors="replace"))


def fetch(function: Any, *arguments: Any) -> c_void_p:
    """Calls a function whose last parameter takes its result."""
    result = c_void_p()
    check(function(*arguments, ctypes.byref(result)))
    return result


@functools.cache
def open_device(backend: str, index: int, max_threads: int) -> c_void_p:
    """Devices stay open, and modules share them."""
    options = DeviceOptions(backend.encode(), index, max_threads)
    return fetch(library.dc_device_open, ctypes.byref(options))


def own_stream(device: c_void_p) -> c_void_p:
    return c_void_p(library.dc_device_stream(device))


@functools.cache
def wrap_cuda_stream(index: int, handle: int) -> c_void_p:
    return fetch(library.dc_stream_wrap_cuda, open_device("cuda", index, 0), c_void_p(handle))


class Code:
    """A loaded .dcm."""

    def __init__(self, handle: c_void_p) -> None:
        self.handle = handle
        weakref.finalize(self, library.dc_module_close, handle).atexit = False  # type: ignore[misc]
        description = json.loads(ctypes.string_at(fetch(library.dc_module_describe, handle)))
        self.kernels: dict[str, Any] = {each["name"]: each for each in description["kernels"]}
        self.backends: set[str] = {image["backend"] for image in description["images"]}

    def find(self, name: str) -> c_void_p:
        return fetch(library.dc_module_find, self.handle, name.encode())
