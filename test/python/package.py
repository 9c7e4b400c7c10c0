# RUN: export PYTHONPATH=%prefix/lib/python3/dist-packages KERNELS=%S/Inputs/kernels.cpp
# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: %python %s Host DLPack Compiling
# RUN: %cuda %python %s Gpu

import array
import ctypes
import os
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

import dcc
from dcc import _arrays, _runtime

KERNELS = os.environ["KERNELS"]
m = dcc.compile(KERNELS, "-w")


def floats(*values: float) -> Any:
    return np.array(values, np.float32)


class Host(unittest.TestCase):
    def setUp(self) -> None:
        # Later calls then try the shortcut first.
        m.saxpy(1.0, floats(1), floats(1))
        m.scalars(True, 0, 0, 0, 0, 0.0, np.zeros(6))

    def test_works_in_place(self) -> None:
        x, whole = floats(1, 2, 3, 4).reshape(2, 2), np.zeros(6, np.float32)
        for a in 2.0, 2, np.float32(2), np.float64(2):
            m.saxpy(a, x, whole[1:5])
        m.saxpy(y=whole[1:5], a=1, x=x, threads=2)
        m.saxpy(1, x, whole[1:5], threads=[1])
        self.assertEqual(list(whole), [0, 10, 18, 24, 32, 0])

    def test_takes_other_buffers_and_empty_arrays(self) -> None:
        y = array.array("f", [1, 1])
        m.saxpy(3, memoryview(floats(1, 2).tobytes()).cast("f"), y)
        m.saxpy(3, floats(), floats())
        self.assertEqual(list(y), [4, 7])

    def test_refuses_unsuitable_arrays(self) -> None:
        x, frozen = floats(1, 2, 3, 4), floats(1, 2, 3, 4)
        frozen.flags.writeable = False
        unaligned = np.zeros(17, np.uint8)[1:].view(np.float32)
        for y, kind, phrase in [
            (np.zeros(4), TypeError, "'y' takes an array of float32, not of float64"),
            (np.zeros(4, np.int32), TypeError, "not of int32"),
            (np.zeros(4, ">f4"), TypeError, "not of >f4"),
            ([1.0, 2.0], TypeError, "'y' takes an array, not list"),
            (np.zeros(8, np.float32)[::2], ValueError, "'y' is not contiguous"),
            (np.zeros((2, 2), np.float32, order="F"), ValueError, "'y' is not contiguous"),
            (frozen, ValueError, "'y' is read-only"),
            (unaligned, dcc.Error, "'y' must be aligned to 4 bytes"),
        ]:
            with self.subTest(phrase), self.assertRaisesRegex(kind, phrase):
                m.saxpy(2.0, x, y)
        m.saxpy(2.0, frozen, x)
        self.assertEqual(list(x), [3, 6, 9, 12])

    def test_scalars_keep_their_values(self) -> None:
        for values in [
            (True, -128, 2**32 - 1, -(2**63), 2**63 - 1, 1e300),
            (False, 127, 0, 2**63 - 1, 2**64 - 1, -np.inf),
        ]:
            out = np.zeros(6)
            m.scalars(*values, out)
            self.assertEqual(list(out), [float(value) for value in values])

    def test_refuses_scalars_that_would_change(self) -> None:
        for index, value, kind in [
            (0, 2, TypeError),
            (1, 128, OverflowError),
            (1, -129, OverflowError),
            (1, 1.5, TypeError),
            (2, -1, OverflowError),
            (2, 2**32, OverflowError),
            (3, 2**63, OverflowError),
            (4, -1, OverflowError),
            (5, "1", TypeError),
        ]:
            values: list[Any] = [True, 0, 0, 0, 0, 0.0, np.zeros(6)]
            values[index] = value
            with self.subTest(index=index, value=value), self.assertRaises(kind):
                m.scalars(*values)
        with self.assertRaisesRegex(OverflowError, "'a' takes float32, which cannot hold 1e"):
            m.saxpy(1e300, floats(1), floats(1))

    def test_structs_and_vectors(self) -> None:
        bodies, tags = np.zeros(2, m.push.dtype("bodies")), np.zeros((2, 2), np.int32)
        m.push(((1, 2), True, 3), 0.5, bodies, tags)
        m["geo::push"](dict(mass=8, alive=True, place=[1, 1]), 0.5, bodies, tags)
        m.push(bodies[0].copy(), 2, bodies, tags)
        self.assertEqual(bodies["place"].tolist(), [[4, 6], [4, 6]])
        self.assertEqual((list(bodies["mass"]), tags.tolist()), ([8, 8], [[0, 0], [1, -1]]))
        packed = np.zeros(2, [("place", "f4", 2), ("alive", "?"), ("mass", "f8")])
        with self.assertRaisesRegex(TypeError, "'bodies' takes an array of"):
            m.push(bodies[0], 1, packed, tags)
        with self.assertRaisesRegex(ValueError, "'tags' takes groups of 2 numbers, but has 3"):
            m.push(bodies[0], 1, bodies, np.zeros(3, np.int32))
        with self.assertRaisesRegex(TypeError, "'by.place' takes 2 values"):
            m.push(((1,), True, 3), 1, bodies, tags)

    def test_launch_options(self) -> None:
        cells = np.zeros((2, 2), np.int32)
        for backend in "cpu", "opencl":
            cells[:] = 0
            m.label(2, cells, threads_=(2, 2), block=(4, 2), backend=backend)
            self.assertEqual(cells.tolist(), [[400, 401], [410, 411]])
        with self.assertRaisesRegex(TypeError, "needs threads="):
            m.label(2, cells)
        with self.assertRaisesRegex(ValueError, "threads cannot be -1"):
            m.saxpy(1, floats(1), floats(1), threads=-1)
        with self.assertRaisesRegex(TypeError, "no parameter or option 'thread'"):
            m.saxpy(1, floats(1), floats(1), thread=1)
        with self.assertRaisesRegex(TypeError, "is missing 'y'"):
            m.saxpy(1, floats(1))

    def test_a_fault_is_an_error(self) -> None:
        for _ in range(2):
            m.insist(np.zeros(0, np.int32), threads=1)
            with self.assertRaisesRegex(dcc.Error, "kernel 'insist' faulted"):
                m.insist(np.zeros(1, np.int32))

    def test_threads(self) -> None:
        x, sums = np.ones(5000, np.float32), np.zeros((4, 5000), np.float32)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda y: [m.saxpy(1.0, x, y) for _ in range(200)], sums))
        self.assertTrue((sums == 200).all())


class Foreign:
    """Offers only DLPack, as PyTorch's tensors do."""

    def __init__(self, values: Any) -> None:
        self.__dlpack__, self.__dlpack_device__ = values.__dlpack__, values.__dlpack_device__


class Versioned:
    """A producer of DLPack 1, over `count` floats at an address."""

    def __init__(self, address: int, count: int, device: int, flags: int = 0) -> None:
        self.device, self.streams = device, list[Any]()
        self.shape = (ctypes.c_int64 * 1)(count)
        tensor = _arrays.Tensor(address - 4, device, 0, 1, 2, 32, 1, self.shape, None, 4)
        self.managed = _arrays.VersionedTensor(1, 0, None, None, flags, tensor)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device, 0

    def __dlpack__(self, *, max_version: Any, stream: Any = None) -> Any:
        self.streams.append(stream)
        make = ctypes.pythonapi.PyCapsule_New
        make.restype = ctypes.py_object
        return make(ctypes.byref(self.managed), b"dltensor_versioned", None)


class DLPack(unittest.TestCase):
    def test_works_in_place_and_lets_go(self) -> None:
        x, y = floats(1, 2, 3, 4).reshape(2, 1, 2), floats(1, 1, 1, 1)
        references = sys.getrefcount(y)
        m.saxpy(2, Foreign(x), Foreign(y))
        self.assertEqual((list(y), sys.getrefcount(y)), ([3, 5, 7, 9], references))

    def test_refuses_unsuitable_tensors(self) -> None:
        x = floats(1, 2)
        frozen = Versioned(x.ctypes.data, 2, device=1, flags=1)
        for y, kind, phrase in [
            (Foreign(np.zeros(2)), TypeError, "not of float64"),
            (Foreign(np.zeros(4, np.float32)[::2]), ValueError, "not contiguous"),
            (frozen, ValueError, "read-only"),
            (Versioned(x.ctypes.data, 2, device=10), ValueError, "a device that dcc does not have"),
        ]:
            with self.subTest(phrase), self.assertRaisesRegex(kind, phrase):
                m.saxpy(2, x, y)
        m.saxpy(2, frozen, x)
        self.assertEqual(list(x), [3, 6])


class Gpu(unittest.TestCase):
    def test_uses_the_callers_memory_and_stream(self) -> None:
        device = _runtime.open_device("cuda", 0, 0)
        buffer = _runtime.fetch(_runtime.library.dc_buffer_open, device, ctypes.c_size_t(8))
        _runtime.library.dc_buffer_address.restype = ctypes.c_void_p
        address = _runtime.library.dc_buffer_address(buffer)
        # The stand-in's memory is the host's, and it runs nothing until it is waited for.
        seen = (ctypes.c_float * 2).from_address(address)
        seen[:] = [1, 2]
        x = Versioned(address, 2, device=2)
        m.saxpy(2, x, x)
        self.assertEqual(seen[:], [3, 6])
        m.saxpy(2, x, x, stream=2)
        self.assertEqual((seen[:], x.streams), ([3, 6], [1, 1, 2, 2]))
        y = floats(0, 0)
        m.saxpy(1, x, y)
        self.assertEqual(list(y), [9, 18])
        with self.assertRaisesRegex(ValueError, "the arrays are on cuda 0, not on cpu 0"):
            m.saxpy(2, x, x, backend="cpu")


class Compiling(unittest.TestCase):
    def test_options_and_modules(self) -> None:
        x = np.zeros(1, np.int32)
        dcc.compile(KERNELS, "-w", "-O0", defines={"FILL": "3 + 4"}, max_threads=1).fill(x)
        self.assertEqual(x[0], 7)
        command = [str(_runtime.PREFIX / "bin/dcc"), KERNELS, "-w", "-DFILL=9", "-o", "k.dcm"]
        subprocess.run(command, check=True)
        dcc.load(Path("k.dcm")).fill(x)
        self.assertEqual(x[0], 9)
        with self.assertRaisesRegex(AttributeError, "no kernel 'fill': the kernels are saxpy"):
            m.fill(x)

    def test_diagnostics(self) -> None:
        source = Path("-é k.cpp")
        head = "#include <dotcompute/kernel.h>\n[[dc::kernel]] void k(dc::span<int> x) {\n"
        source.write_text(head + "x[dc::thread_id().x] = 1; }")
        with self.assertWarnsRegex(dcc.CompileWarning, "DC006"):
            dcc.compile(source)
        source.write_text(head + "oops; }")
        with self.assertRaisesRegex(dcc.CompileError, "k.cpp:3:1: error: use of undeclared"):
            dcc.compile(source)
        with self.assertRaisesRegex(dcc.Error, "is not a dcc module"):
            dcc.load(source)


if __name__ == "__main__":
    passed = unittest.main(exit=False).result.wasSuccessful()
    # The package keeps its devices open, which the stand-in would report at a normal exit.
    os._exit(0 if passed else 1)
