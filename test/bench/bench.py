"""Times dcc beside its peers on the workloads of test/execution, and checks every result.

A time is the median of one launch, in milliseconds, with the data in place. A lead is a peer's time
over dcc's. In a mean no workload counts for more than 3x, so that one trick cannot carry it.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import casebook
import peers
import report
from casebook import WORKLOADS, Case, Failure, Launch
from toolchain import Toolchain, run, save_arguments

PAGE = Path(__file__).parents[2] / "docs" / "performance.md"
# What each thread reads and writes, in the workloads that do little else.
STREAMED_BYTES = dict(saxpy=12, gray=4, particles=32)
# Their times follow what else uses the memory, so all take turns, and each keeps its best.
STREAMED_ROUNDS = 5


def time_dcc(tools: Toolchain, case: Case, launch: Launch) -> float:
    module = tools.compile(case, launch.flags)
    with tempfile.TemporaryDirectory() as folder:
        words = save_arguments(case, launch, Path(folder))
        tools.check(module, launch, words, Path(folder, "out"))
        return tools.time(module, words)


def report_compile_cost(tools: Toolchain) -> None:
    log, samples = tools.folder / "time.txt", []
    command = (tools.dcc, WORKLOADS / "saxpy.cpp", "--no-cache", "-o", tools.folder / "saxpy.dcm")
    for _ in range(5):
        run("/usr/bin/time", "--format=%e %M", f"--output={log}", *command)
        samples.append([float(figure) for figure in log.read_text().split()])
    seconds, kibibytes = map(statistics.median, zip(*samples, strict=True))
    print(f"compiling saxpy: {seconds:.2f} s, {kibibytes * 1024 / 1e6:.0f} MB at peak")


def measure(tools: Toolchain, ispc: Path, cases: list[Case]) -> report.Times:
    openmp = peers.OpenMP(tools.folder)
    rivals: list[peers.Peer] = [peers.Ispc(ispc, tools.folder), peers.opencl, openmp]
    times: report.Times = {}
    for case in cases:
        launch = case.launch(size=1)
        each, memory = STREAMED_BYTES.get(case.name), 0.0
        row = times[case.name] = {}
        for _ in range(STREAMED_ROUNDS if each else 1):
            timings = [("dcc", time_dcc(tools, case, launch))]
            if each:
                memory = max(memory, openmp.measure_bandwidth())
            timings += (timing for rival in rivals for timing in rival(case, launch))
            for name, time in timings:
                row[name] = min(time, row.get(name, time))
        print(
            f"{case.name:12}", *(f"{name} {time:<9.3f}" for name, time in row.items()), flush=True
        )
        if each:
            ours = each * launch.args["n"] / row["dcc"] / 1e6
            print(f"{'':12} {ours:.0f} GB/s: {ours / memory:.0%} of the memory's {memory:.0f}")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(prog="./x bench", description=__doc__)
    parser.add_argument("-k", default="", help="only the workloads whose name holds this")
    parser.add_argument("--dcc", type=Path, default="bazel-bin/tools/dcc")
    parser.add_argument("--ispc", type=Path, default="ispc")
    parser.add_argument("--update", action="store_true", help="put the results in the docs")
    options = parser.parse_args()
    if options.update and options.k:
        parser.error("--update needs every workload")
    cases = [case for case in casebook.load(WORKLOADS) if options.k in case.name]
    if not cases:
        parser.error(f"no workload's name holds '{options.k}'")
    with tempfile.TemporaryDirectory() as work:
        tools = Toolchain(options.dcc.absolute(), "cpu", "cpp", Path(work))
        try:
            report_compile_cost(tools)
            times = measure(tools, options.ispc, cases)
        except Failure as failure:
            sys.exit(f"\nthe next entry failed: {failure}")
    print(f"\n{report.write_table(times)}", end="")
    if options.update:
        report.update(PAGE, times)


if __name__ == "__main__":
    main()
