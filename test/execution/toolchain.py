"""Compiles and launches a case with the dcc tools, as a user would."""

import re
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from casebook import Case, Failure, Launch, judge, require

HANG_SECONDS = 300


class Refusal(Failure):
    """A tool exited with status 1, as dcc does for what it cannot honour."""

    def __init__(self, message: str, complaint: str) -> None:
        super().__init__(message)
        self.complaint = complaint


def run(*command: str | Path) -> str:
    """Returns what a command prints, or fails with the command and its complaint."""
    spelling = shlex.join(map(str, command))
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=HANG_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise Failure(f"no end after {HANG_SECONDS} s: {spelling}") from error
    except OSError as error:
        raise Failure(f"{error.strerror}: {command[0]}") from error
    if done.returncode != 0:
        message = (
            f"exit status {done.returncode}: {spelling}\n{(done.stderr or done.stdout)[:2000]}"
        )
        raise Refusal(message, done.stderr) if done.returncode == 1 else Failure(message)
    return done.stdout


def list_backends(dcc: Path) -> list[str]:
    """Those that have a device."""
    return sorted(set(re.findall(r"^(\w+)(?: \d+)?: (?!none)", run(dcc, "devices"), re.MULTILINE)))


def save_arguments(case: Case, launch: Launch, folder: Path) -> list[str]:
    """Saves the arrays under `folder`, and returns the LAUNCH part of a command line."""
    words = ["--kernel", launch.kernel or case.kernel]
    for flag, extent in (("--threads", launch.threads), ("--block", launch.block)):
        if extent is not None:
            words += [flag, ",".join(map(str, np.atleast_1d(extent)))]
    if launch.shared_bytes:
        words += ["--shared-bytes", str(launch.shared_bytes)]
    for name, value in launch.args.items():
        if isinstance(value, np.ndarray):
            np.save(path := folder / f"{name}.npy", value)
            value = path
        words.append(f"{name}={value}")
    return words


class Toolchain:
    """dcc and dcc-run for one backend and source language. Modules are kept under `folder`."""

    def __init__(self, dcc: Path, backend: str, language: str, folder: Path) -> None:
        self.dcc = dcc
        self.backend = backend
        self.language = language
        self.folder = folder
        self.modules: dict[tuple[str, ...], Path] = {}

    def source(self, case: Case) -> Path:
        return case.source.with_suffix(case.source.suffix or f".{self.language}")

    def compile(self, case: Case, flags: Sequence[str]) -> Path:
        words = (str(self.source(case)), f"--backends={self.backend}", *flags)
        if words not in self.modules:
            module = (
                self.folder / f"{self.source(case).name}-{self.backend}-{len(self.modules)}.dcm"
            )
            run(self.dcc, *words, "-o", module)
            self.modules[words] = module
        return self.modules[words]

    def launch(self, module: Path, *words: str | Path) -> str:
        return run(self.dcc.with_name("dcc-run"), module, "--backend", self.backend, *words)

    def time(self, module: Path, words: Sequence[str]) -> float:
        """The median of a launch, in milliseconds."""
        return float(self.launch(module, *words, "--bench").rpartition("median_ms=")[2])

    def check(self, module: Path, launch: Launch, words: Sequence[str], out: Path) -> None:
        """Launches the module, and judges the spans that it writes under `out`."""
        printed = self.launch(module, *words, "--out", out)
        require("Validation" not in printed, f"Vulkan's validation layer says:\n{printed[:2000]}")
        judge(launch, lambda name: np.load(out / f"{name}.npy").ravel())
