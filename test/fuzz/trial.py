"""Compiles a file of kernels in several ways, and compares each launch with the reference."""

import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import reference
from casebook import Failure
from kernels import Kernel, write_source
from shape import Arrays
from toolchain import run


@dataclass(frozen=True)
class Target:
    backend: str
    flags: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join((self.backend, *self.flags))


@dataclass(frozen=True)
class Tools:
    dcc: Path
    runner: Path
    flags: tuple[str, ...]  # for every compilation


@dataclass(frozen=True)
class Finding:
    kernel: Kernel
    target: Target
    stage: str  # compile, launch or compare
    message: str

    def __str__(self) -> str:
        return f"seed {self.kernel.seed} ({self.kernel.policy}) on {self.target}: {self.message}"


class Undefined(Exception):
    """The reference refuses a kernel: the generator or a step of shrinking is at fault."""


def save_launch(kernel: Kernel, arrays: Arrays, folder: Path) -> list[str]:
    shape = kernel.shape
    folder.mkdir(exist_ok=True)
    words = ["--kernel", kernel.name, "--threads", ",".join(map(str, shape.threads))]
    if shape.block:
        words += ["--block", ",".join(map(str, shape.block))]
    for name, array in arrays.items():
        np.save(path := folder / f"{name}.npy", array)
        words.append("y=@x" if name == "y" and shape.overlaps else f"{name}={path}")
    return [*words, f"n={shape.n}", f"p={shape.p}", f"q={shape.q}"]


class Trial:
    def __init__(self, tools: Tools, kernels: Sequence[Kernel], folder: Path) -> None:
        self.tools = tools
        self.kernels = kernels
        self.folder = folder
        self.launches: dict[int, list[str]] = {}
        self.expected: dict[int, Arrays] = {}
        try:
            library = reference.build_library(self.write(kernels))
            for kernel in kernels:
                arrays = kernel.shape.make_arrays(kernel.seed)
                self.expected[kernel.seed] = reference.expect(tools.runner, library, kernel, arrays)
                self.launches[kernel.seed] = save_launch(kernel, arrays, folder / kernel.name)
        except Failure as failure:
            raise Undefined(str(failure)) from failure

    def write(self, kernels: Sequence[Kernel]) -> Path:
        source = self.folder / "kernels.cpp"
        source.write_text(write_source(list(kernels)))
        return source

    def compile_command(self, kernels: Sequence[Kernel], target: Target) -> list[str | Path]:
        return [
            *(self.tools.dcc, self.write(kernels), "-w", "--no-cache", "--no-config"),
            *(f"--backends={target.backend}", *target.flags, *self.tools.flags),
            *("-o", self.folder / "kernels.dcm"),
        ]

    def launch_command(self, kernel: Kernel, target: Target) -> list[str | Path]:
        # A kernel that is coarsened in place observes its block, so its launch would be rounded up.
        is_exact = not kernel.shape.block and "dc-coarsen" in str(target)
        return [
            *(self.tools.dcc.with_name("dcc-run"), self.folder / "kernels.dcm"),
            *("--backend", target.backend, *self.launches[kernel.seed]),
            *(("--block", "1") if is_exact else ()),
            *("--out", self.folder / "out"),
        ]

    def check(self, target: Target, kernels: Sequence[Kernel] | None = None) -> list[Finding]:
        kernels = kernels or self.kernels
        try:
            run(*self.compile_command(kernels, target))
        except Failure as failure:
            if len(kernels) == 1:
                return [Finding(kernels[0], target, "compile", str(failure))]
            # A fault that needs several kernels in one file is the first one's.
            alone = [found for kernel in kernels for found in self.check(target, [kernel])]
            return alone or [Finding(kernels[0], target, "compile", str(failure))]
        return [found for kernel in kernels if (found := self.launch(kernel, target))]

    def launch(self, kernel: Kernel, target: Target) -> Finding | None:
        try:
            printed = run(*self.launch_command(kernel, target))
        except Failure as failure:
            return Finding(kernel, target, "launch", str(failure))
        if "Validation" in printed:
            return Finding(kernel, target, "launch", printed[:2000])
        for name, wanted in self.expected[kernel.seed].items():
            got = np.load(self.folder / "out" / f"{name}.npy")
            if (wrong := np.flatnonzero(got != wanted)).size:
                message = f"{name}[{wrong[0]}] is {got[wrong[0]]}, not {wanted[wrong[0]]}"
                return Finding(kernel, target, "compare", message)
        return None

    def list_passes(self, kernel: Kernel, target: Target) -> set[str]:
        """Those that change the kernel."""
        watch = "--mlir-print-ir-after-all", "--mlir-print-ir-after-change"
        command = [*self.compile_command([kernel], target), *watch]
        printed = subprocess.run(command, capture_output=True, text=True, check=False).stderr
        return set(re.findall(r"IR Dump After .*?\(([\w-]+)\)", printed))
