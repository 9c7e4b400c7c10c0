"""Runs dcc."""

import subprocess
import warnings
from collections.abc import Sequence
from ctypes import c_size_t
from dataclasses import dataclass
from pathlib import Path

from ._runtime import PREFIX, Code, Error, fetch, library


class CompileError(Error):
    """Its text is the compiler's diagnostics."""


class CompileWarning(UserWarning):
    """What the compiler said of a source that it did compile."""


@dataclass(frozen=True)
class Source:
    path: str
    flags: Sequence[str]
    # The paths count from here, even for a backend that is compiled later.
    folder: Path

    def compile(self, backends: Sequence[str], warn: bool) -> Code:
        command = [str(PREFIX / "bin/dcc"), *self.flags, f"--backends={','.join(backends)}"]
        # Whatever its name, the path is no option and no response file.
        path = f"./{self.path}" if self.path.startswith(("-", "@")) else self.path
        done = subprocess.run(
            [*command, "-o", "-", path],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        said = done.stderr.decode(errors="replace").rstrip()
        if done.returncode != 0:
            raise CompileError(said or f"dcc ended with status {done.returncode}")
        if said and warn:
            warnings.warn(said, CompileWarning, stacklevel=3)
        return Code(fetch(library.dc_module_load, done.stdout, c_size_t(len(done.stdout))))
