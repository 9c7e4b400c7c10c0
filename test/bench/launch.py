"""Times what a launch costs: from C++, from Python and from the command line.

usage: launch.py PROGRAM STAND_IN_FOLDER DCC
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np

import dcc

SAXPY = "examples/saxpy/saxpy.cpp"


def time_cuda(program: str, stand_in: str, compiler: str, scratch: str) -> None:
    ptx = str(Path(scratch, "saxpy.ptx"))
    subprocess.run([compiler, SAXPY, "--emit=ptx", "-o", ptx], check=True)
    environment = dict(os.environ)
    if "cuda: none" in subprocess.check_output([compiler, "devices"], text=True):
        print("cuda: there is no GPU, so these are of the stand-in driver", flush=True)
        environment["LD_LIBRARY_PATH"] = stand_in
    subprocess.run([program, "cuda", ptx], env=environment, check=True)


def time_python() -> None:
    module = dcc.compile(SAXPY)
    x, y = np.ones(256, np.float32), np.zeros(256, np.float32)
    batches, each = 101, 1000
    samples = timeit.repeat(lambda: module.saxpy(2.0, x, y), number=each, repeat=batches)
    if not (y == 2 * batches * each).all():
        sys.exit("the result is wrong")
    print(f"cpu, from Python:          {statistics.median(samples) / each * 1e9:7.0f} ns")


def time_command(label: str, command: list[str]) -> None:
    samples = []
    for _ in range(21):
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        samples.append(time.perf_counter() - start)
    print(f"{label:26} {statistics.median(samples) * 1e3:7.1f} ms")


def main() -> None:
    program, stand_in, compiler = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DCC_CACHE_DIR"] = scratch
        subprocess.run([program, "cpu"], check=True)
        time_cuda(program, stand_in, compiler, scratch)
        time_python()
        run = [compiler, "run", SAXPY, "a=2", "x=zeros:256", "y=zeros:256"]
        time_command("dcc run, cached:", run)
        time_command("dcc run, --no-cache:", [*run, "--no-cache"])


if __name__ == "__main__":
    main()
