# RUN: dcc %S/Inputs/kernels.cpp -O1 -o %t.dcm
# RUN: env PYTHONPATH=%S/Inputs %python %s %t.dcm
"""Outputs are whole or absent, and never replace an input."""

import os
import resource
from pathlib import Path

import numpy as np

from harness import ToolTest, main

PAIR = "--kernel pair first=zeros:1 second=zeros:999999"


class Outputs(ToolTest):
    def test_only_writable_spans_are_written(self) -> None:
        self.output("--kernel saxpy a=1 x=zeros:1 y=zeros:1 --out new/folder/")
        self.assertEqual(list(Path("new/folder").iterdir()), [Path("new/folder/y.npy")])

    def test_preview(self) -> None:
        self.assertEqual(
            self.output(PAIR),
            "first: int32[1] = [1]\nsecond: int32[999999] = [2, 0, 0, 0, 0, 0, 0, 0, ...]\n",
        )

    def test_an_input_is_never_overwritten(self) -> None:
        np.save("data.npy", np.zeros(2, "i4"))
        Path("here").symlink_to(".")
        for folder in ".", "here", "new/..":
            line = f"--kernel number data=data.npy --out {folder}"
            self.refused(line, 2, "would overwrite the input 'data.npy'")

    def test_a_failed_write_keeps_the_old_files(self) -> None:
        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))

        Path("out").mkdir()
        Path("out/first.npy").write_text("old")
        self.refused(PAIR, 1, "cannot write 'out/second.npy'", preexec_fn=limit)

    def test_something_in_the_way(self) -> None:
        Path("out/second.npy").mkdir(parents=True)
        self.refused(PAIR, 1, "Is a directory")
        Path("file").touch()
        self.refused(PAIR + " --out file", 1, "Not a directory")
        self.refused(PAIR + " --out file/below", 1, "Not a directory")

    def test_a_closed_pipe(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        done = self.launch(PAIR, stdout=writer)
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot write to standard output", done.stderr)


main()
