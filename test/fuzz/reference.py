"""The results that the host's C++ compiler gives, under UndefinedBehaviorSanitizer."""

from pathlib import Path

import numpy as np

from kernels import Kernel
from shape import OUTPUTS, Arrays
from toolchain import run

HOST = Path(__file__).absolute().parent / "host"
CLANG = (
    *("clang++-22", "-std=c++20", "-w", "-fuse-ld=lld"),
    *("-fsanitize=undefined", "-fno-sanitize=vptr,function", "-fno-sanitize-recover=all"),
)


def build_runner(folder: Path) -> Path:
    runner = folder / "reference"
    run(*CLANG, f"-I{HOST.parents[2]}", "-rdynamic", HOST / "Reference.cpp", "-o", runner)
    return runner


def build_library(source: Path) -> Path:
    library = source.with_suffix(".so")
    run(*CLANG, f"-I{HOST}", "-shared", "-fPIC", source, "-o", library)
    return library


def expect(runner: Path, library: Path, kernel: Kernel, arrays: Arrays) -> Arrays:
    shape = kernel.shape
    files = {name: library.with_name(f"{name}.bin") for name in arrays}
    for name, array in arrays.items():
        array.tofile(files[name])
    if shape.overlaps:
        files["y"] = files["x"]
    numbers = *shape.threads, *(shape.block or (1, 1)), shape.n, shape.p, shape.q
    run(runner, library, kernel.name, *map(str, numbers), *files.values())
    return {name: np.fromfile(files[name], arrays[name].dtype) for name in OUTPUTS}
