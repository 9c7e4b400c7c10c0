"""The compilers that dcc is timed beside. Each checks its result, then yields a name and a time."""

import ctypes
import re
import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

from casebook import Array, Case, Launch, judge
from toolchain import run

HERE = Path(__file__).parent
Timings = Iterator[tuple[str, float]]
Peer = Callable[[Case, Launch], Timings]

CLANG = ["clang++-22", "-O3", "-march=native", "-fopenmp", "-shared", "-fPIC"]
# Without these clang vectorises no loop that calls sqrt, exp or log.
VECTOR_MATH = ["-fno-math-errno", "-fveclib=libmvec", "-lmvec", "-Wno-pass-failed"]

# ISPC has no threads of its own. This deals chunks of [0, n) to all cores, as a good pool would.
ISPC_POOL = """
#include <omp.h>
extern "C" void {kernel}(int, int, {parameters});
extern "C" void pool(int n, {parameters}) {{
  int chunks = 16 * omp_get_max_threads(), step = n > 4096 ? (n / chunks + 63) / 64 * 64 : 8;
#pragma omp parallel for schedule(dynamic)
  for (int lo = 0; lo < n; lo += step) {kernel}(lo, lo + step < n ? lo + step : n, {names});
}}
"""


def median_ms(launch: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < 5 or sum(times) < 0.7:
        start = time.perf_counter()
        launch()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e3


def aligned_copy(array: Array) -> Array:
    raw = np.empty(array.nbytes + 64, np.uint8)
    copy = raw[-raw.ctypes.data % 64 :][: array.nbytes].view(array.dtype)
    copy[:] = array.ravel()
    return copy


def time_c_function(function: Any, launch: Launch, *leading: int) -> float:
    """Times a function that takes `leading`, and then the launch's arguments in order."""
    arrays = {k: aligned_copy(v) for k, v in launch.args.items() if isinstance(v, np.ndarray)}
    arguments: list[Any] = list(leading)
    for name, value in launch.args.items():
        if name in arrays:
            arguments.append(ctypes.c_void_p(arrays[name].ctypes.data))
        else:
            arguments.append(ctypes.c_float(value) if isinstance(value, float) else value)
    function.restype = None
    function(*arguments)
    judge(launch, arrays.__getitem__)
    median = median_ms(lambda: function(*arguments))
    time.sleep(0.25)  # idle OpenMP workers spin for 0.2 s, which would slow whoever is timed next
    return median


class OpenMP:
    def __init__(self, work: Path) -> None:
        run(*CLANG, HERE / "loops.cpp", *VECTOR_MATH, "-o", work / "loops.so")
        self.library = ctypes.CDLL(str(work / "loops.so"))

    def __call__(self, case: Case, launch: Launch) -> Timings:
        if function := getattr(self.library, case.kernel, None):
            yield "openmp", time_c_function(function, launch)

    def measure_bandwidth(self) -> float:
        """In GB/s, read plus written: the best of three loops, each over 128 MiB."""
        n = 2**24
        x = np.arange(n, dtype=np.float32)
        both = np.tile(x, 2)
        loops = [
            (self.library.copy, 2, Launch(dict(x=x, y=0 * x, n=n), dict(y=x))),
            (self.library.bump, 4, Launch(dict(y=both, n=2 * n), dict(y=both + 1))),
            (self.library.add, 3, Launch(dict(x=x, y=x, n=n), dict(y=2 * x))),
        ]
        rates = [passes / time_c_function(loop, launch) for loop, passes, launch in loops]
        return max(rates) * x.nbytes / 1e6


class Ispc:
    """ISPC at whichever of its vector widths is fastest on each workload."""

    def __init__(self, ispc: Path, work: Path) -> None:
        targets = ["avx2-i32x8", "avx2-i32x16"]
        if "avx512bw" in Path("/proc/cpuinfo").read_text():
            targets += ["avx512skx-i32x16", "avx512skx-i16x32"]
        self.source, self.work = HERE / "loops.ispc", work
        self.objects = [work / f"{target}.o" for target in targets]
        for path in self.objects:
            run(ispc, self.source, "-O3", "--pic", "--woff", f"--target={path.stem}", "-o", path)

    def __call__(self, case: Case, launch: Launch) -> Timings:
        if f"export void {case.kernel}(" not in self.source.read_text():
            return
        pool = self.write_pool(case, launch)
        rows = int(np.atleast_1d(launch.threads or 0)[-1])
        times = []
        for path in self.objects:
            library = self.work / f"{case.kernel}-{path.stem}.so"
            run(*CLANG, pool, path, "-o", library)
            times.append(time_c_function(ctypes.CDLL(str(library)).pool, launch, rows))
        yield "ispc", min(times)

    def write_pool(self, case: Case, launch: Launch) -> Path:
        types = {
            name: "void *" if isinstance(value, np.ndarray) else type(value).__name__
            for name, value in launch.args.items()
        }
        parameters = ", ".join(f"{spelling} p_{name}" for name, spelling in types.items())
        names = ", ".join(f"p_{name}" for name in types)
        pool = self.work / "pool.cpp"
        pool.write_text(ISPC_POOL.format(kernel=case.kernel, parameters=parameters, names=names))
        return pool


def opencl(case: Case, launch: Launch) -> Timings:
    """Each OpenCL driver that has a CPU device."""
    warnings.simplefilter("ignore", cl.CompilerWarning)
    for platform in cl.get_platforms():
        if devices := platform.get_devices(cl.device_type.CPU):
            is_pocl = "PoCL" in platform.version
            name = "pocl" if is_pocl else re.split(r"\W", platform.name)[0].lower()
            yield name, time_opencl(cl.Context(devices[:1]), case, launch)


def time_opencl(context: Any, case: Case, launch: Launch) -> float:
    def upload(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=value)
        return np.float32(value) if isinstance(value, float) else np.int32(value)

    def download(name: str) -> Array:
        array = np.empty(launch.args[name].size, launch.args[name].dtype)
        cl.enqueue_copy(queue, array, arguments[name])
        return array

    def enqueue() -> None:
        kernel(queue, grid, tuple(block.tolist()), *arguments.values(), g_times_l=True).wait()

    queue = cl.CommandQueue(context)
    program = cl.Program(context, case.source.with_suffix(".cl").read_text())
    program.build(cache_dir=False)
    kernel = cl.Kernel(program, case.kernel)
    arguments = {name: upload(value) for name, value in launch.args.items()}
    block = np.atleast_1d(launch.block or 1)
    grid = tuple((-(-np.atleast_1d(launch.threads or 0) // block)).tolist())
    enqueue()
    judge(launch, download)
    return median_ms(enqueue)
