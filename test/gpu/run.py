#!/usr/bin/env python3
"""Tests or times dcc's CUDA backend on this machine's GPU, from a folder that ./x pack made.

run cases                        the execution cases
run cases --sanitize memcheck    each under compute-sanitizer, with that tool
run bench                        the workloads beside nvcc -O3; a lead is its time over dcc's
"""

import argparse
import os
import statistics
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

import casebook
from casebook import Case, Failure
from nvcc_peer import time_peer
from packed import Pack, PackedToolchain
from run_cases import Result, report, run_folders
from toolchain import run, save_arguments

LEAD_CAP = 3  # in the mean, so that one trick cannot carry it
SANITIZER_FOUND_ERRORS = 99


def measure_lead(tools: PackedToolchain, case: Case, size: int) -> float:
    launch = case.launch(size=size)
    module = tools.compile(case, ("-O3", *launch.flags))
    with tempfile.TemporaryDirectory() as folder:
        words = save_arguments(case, launch, Path(folder))
        tools.check(module, launch, words, Path(folder, "out"))
        ours = tools.time(module, words)
    theirs = time_peer(tools.pack.peer(case), case.kernel, launch, tools.device)
    print(
        f"{case.name:12}dcc {ours:<10.4f}nvcc {theirs:<10.4f}lead {theirs / ours:.2f}", flush=True
    )
    return theirs / ours


def bench(tools: PackedToolchain, name_part: str, size: int) -> None:
    cases = [c for c in casebook.load(tools.pack.root / "workloads") if name_part in c.name]
    casebook.require(cases, f"no workload's name holds '{name_part}'")
    leads = []
    for case in cases:
        try:
            leads.append(measure_lead(tools, case, size))
        except Failure as failure:
            print(f"{case.name:12}failed: {failure}", flush=True)
    casebook.require(len(leads) == len(cases), f"{len(cases) - len(leads)} workloads failed")
    mean = statistics.geometric_mean(min(lead, LEAD_CAP) for lead in leads)
    print(f"lead over nvcc: geometric mean {mean:.2f}, worst {min(leads):.2f}")


def run_folder(tools: PackedToolchain, name_part: str, folder: Path) -> list[Result]:
    return list(run_folders([folder], tools, name_part))


def check(tools: PackedToolchain, name_part: str) -> int:
    """Runs the folders side by side, as most of a case's time goes into starting the driver."""
    folders = [path.parent for path in sorted(tools.pack.root.glob("*/cases.py"))]
    with ProcessPoolExecutor(min(len(folders), len(os.sched_getaffinity(0)))) as pool:
        return report(chain.from_iterable(pool.map(partial(run_folder, tools, name_part), folders)))


def describe_gpu(pack: Pack, device: int) -> str:
    lines = run(pack.runner, "devices").splitlines()
    for line in lines:
        if line.startswith(f"cuda {device}:"):
            return line
    raise Failure("\n".join([f"there is no GPU {device}:", *lines]))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("job", choices=["cases", "bench"])
    parser.add_argument("-k", default="", help="only those whose name holds this")
    parser.add_argument("--device", type=int, default=0)
    parser.add_argument("--sanitize", choices=["memcheck", "racecheck", "initcheck", "synccheck"])
    parser.add_argument("--size", type=int, choices=range(3), default=2, help="of the workloads")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    pack = Pack(Path(__file__).absolute().parent)
    pack.keep_host_builds()
    wrapper = []
    if options.sanitize:
        wrapper = ["compute-sanitizer", "--tool", options.sanitize]
        wrapper += ["--error-exitcode", str(SANITIZER_FOUND_ERRORS)]
        print(run(wrapper[0], "--version"), end="")
    print(describe_gpu(pack, options.device), flush=True)
    with tempfile.TemporaryDirectory() as work:
        tools = PackedToolchain(pack, Path(work), wrapper, options.device)
        if options.job == "cases":
            return check(tools, options.k)
        bench(tools, options.k, options.size)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(f"run: {failure}")
