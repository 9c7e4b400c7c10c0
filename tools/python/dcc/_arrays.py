"""Where an argument's memory is: through NumPy, Python's buffer protocol or DLPack."""

import ctypes
import math
from ctypes import c_int32, c_int64, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass
from typing import Any

import numpy as np

# DLDeviceType. Pinned memory is the host's, and managed memory a GPU's.
HOST_DEVICES, CUDA_DEVICES = (1, 3), (2, 13)
# DLDataTypeCode
KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}
# The flags of a DLManagedTensorVersioned. Writes to a copy would be lost.
READ_ONLY, IS_COPIED = 1, 2


class Tensor(ctypes.Structure):
    """A DLTensor, which also starts a DLManagedTensor."""

    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", ctypes.POINTER(c_int64)),
        ("strides", ctypes.POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


class VersionedTensor(ctypes.Structure):
    _fields_ = (
        ("major", c_uint32),
        ("minor", c_uint32),
        ("manager", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("tensor", Tensor),
    )


capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@dataclass
class Array:
    owner: Any  # keeps the memory alive
    address: int
    bytes: int
    dtype: Any  # a name, if NumPy has no such type
    is_contiguous: bool
    is_read_only: bool
    gpu: int | None = None


def find_gpu(value: Any, name: str) -> int | None:
    if isinstance(value, np.ndarray) or not hasattr(value, "__dlpack_device__"):
        return None
    kind, index = value.__dlpack_device__()
    if kind not in HOST_DEVICES + CUDA_DEVICES:
        raise ValueError(f"'{name}' is on a device that dcc does not have (DLPack's {int(kind)})")
    return int(index) if kind in CUDA_DEVICES else None


def dtype_of(tensor: Tensor) -> Any:
    kind = KINDS.get(tensor.code, f"DLPack's type {tensor.code}, of bits: ")
    name = "bool" if (kind, tensor.bits) == ("bool", 8) else f"{kind}{tensor.bits}"
    return np.dtype(name) if name in np.sctypeDict else name


def is_dense(shape: list[int], strides: list[int]) -> bool:
    return 0 in shape or all(
        size == 1 or stride == math.prod(shape[axis + 1 :])
        for axis, (size, stride) in enumerate(zip(shape, strides, strict=True))
    )


def view_tensor(value: Any, name: str, stream: int | None) -> Array:
    """The capsule is left unconsumed, so it frees the tensor when the result goes."""
    gpu = find_gpu(value, name)
    options = {} if gpu is None else {"stream": stream}
    try:
        capsule = value.__dlpack__(max_version=(1, 0), **options)
    except TypeError:  # a producer from before version 1.0
        capsule = value.__dlpack__(**options)
    label = capsule_name(capsule)
    flags = 0
    if label == b"dltensor_versioned":
        versioned = VersionedTensor.from_address(capsule_pointer(capsule, label))
        if versioned.major != 1:
            raise BufferError(f"'{name}' has version {versioned.major} of DLPack, not 1")
        tensor, flags = versioned.tensor, versioned.flags
    else:
        tensor = Tensor.from_address(capsule_pointer(capsule, b"dltensor"))
    shape = tensor.shape[: tensor.ndim]
    return Array(
        owner=capsule,
        address=(tensor.data or 0) + tensor.byte_offset,
        bytes=math.prod(shape) * tensor.lanes * tensor.bits // 8,
        dtype=dtype_of(tensor),
        is_contiguous=not tensor.strides or is_dense(shape, tensor.strides[: tensor.ndim]),
        is_read_only=flags & (READ_ONLY | IS_COPIED) != 0,
        gpu=gpu,
    )


def view(value: Any, name: str, stream: int | None) -> Array:
    """Copies nothing. A GPU's array is made ready for work on `stream`."""
    if not isinstance(value, np.ndarray):
        if hasattr(value, "__dlpack__"):
            return view_tensor(value, name, stream)
        try:
            value = np.asarray(memoryview(value))
        except TypeError:
            raise TypeError(f"'{name}' takes an array, not {type(value).__name__}") from None
    flags = value.flags
    return Array(
        value, value.ctypes.data, value.nbytes, value.dtype, flags.c_contiguous, not flags.writeable
    )
