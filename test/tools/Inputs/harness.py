"""Runs dcc-run as a user would, on the module that is the test's first argument."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np

MODULE = Path(sys.argv[1]).absolute()


class ToolTest(unittest.TestCase):
    """Each test has a new working directory, with a space and a non-ASCII letter in its name."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="dcc é ")
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)

    def launch(self, line: str, module: Path = MODULE, **options: Any) -> Any:
        options.setdefault("stdout", subprocess.PIPE)
        command = ["dcc-run", str(module), *line.split()]
        return subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False, **options)

    def output(self, line: str, **options: Any) -> str:
        """What a launch that must succeed prints."""
        done = self.launch(line, **options)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return str(done.stdout)

    def result(self, line: str, name: str) -> Any:
        """The span that a launch leaves in `name`."""
        self.output(line + " --out out")
        return np.load(f"out/{name}.npy")

    def refused(self, line: str, status: int, *phrases: str, **options: Any) -> None:
        """The launch fails, says why, and changes no file."""
        before = snapshot()
        done = self.launch("--out out " + line, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertIn("dcc-run: error: ", done.stderr)
        for phrase in phrases:
            self.assertIn(phrase, done.stderr)
        self.assertEqual(snapshot(), before)


def snapshot() -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def main() -> None:
    unittest.main(argv=sys.argv[:1], warnings="ignore")
