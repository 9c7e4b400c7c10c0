# RUN: dcc %S/Inputs/kernels.cpp -O1 -o %t.dcm
# RUN: env PYTHONPATH=%S/Inputs %python %s %t.dcm
"""A kernel that faults gets a message and exit status 1, and writes nothing."""

import os
import resource

from harness import ToolTest, main


class Faults(ToolTest):
    def test_reads(self) -> None:
        for at in 16, 5000, -5000, 2**31 - 1, -(2**31):
            self.refused(
                f"--kernel peek table=zeros:16 at={at} out=zeros:1",
                1,
                f"kernel 'peek' accessed 'table' out of bounds, at index {at} of 16",
            )

    def test_an_empty_span(self) -> None:
        self.refused("--kernel peek table=zeros:0 at=0 out=zeros:1", 1, "at index 0 of 0")

    def test_writes_just_outside(self) -> None:
        for size, at in (5, 5), (5, -1), (2_000_001, 2_000_001):
            self.refused(
                f"--kernel poke out=zeros:{size} thread=0 at={at}",
                1,
                f"'out' out of bounds, at index {at} of {size}",
            )

    def test_on_any_worker(self) -> None:
        workers = os.environ | {"DCC_NUM_THREADS": "8"}
        line = "--kernel poke out=zeros:1 --threads 50000000 thread=49999999 at=9999"
        self.refused(line, 1, "at index 9999 of 1", env=workers)
        self.refused("--kernel number data=zeros:9 --threads 1000000", 1, "'data'", env=workers)

    def test_shared_memory(self) -> None:
        line = "--kernel staged out=zeros:1 at=100000000 --shared-bytes 64"
        self.refused(line, 1, "kernel 'staged' faulted: an invalid memory access")

    def test_with_little_address_space(self) -> None:
        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))

        line = "--kernel peek table=zeros:16 at=16 out=zeros:1"
        self.refused(line, 1, "at index 16 of 16", preexec_fn=limit)

    def test_a_kernel_that_cannot_be_repeated(self) -> None:
        done = self.launch("--kernel append count=zeros:1 list=zeros:1 --bench")
        self.assertEqual(done.returncode, 1)
        self.assertIn("'list' out of bounds", done.stderr)
        self.assertIn("the first launch was sound", done.stderr)


main()
