"""Times dcc beside its peers on the workloads of test/execution, and checks every result.

A time is the median of one launch, in milliseconds, with the data in place. A lead is a peer's time
over dcc's. In a mean no workload counts for more than 3x, so that one trick cannot carry it.
"""

import argparse
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import casebook
import peers
from casebook import Case, Failure, Launch
from toolchain import Toolchain, run, save_arguments

WORKLOADS = Path(__file__).parents[1] / "execution" / "workloads"
LEAD_CAP = 3


def time_dcc(tools: Toolchain, case: Case, launch: Launch) -> float:
    module = tools.compile(case, launch.flags)
    with tempfile.TemporaryDirectory() as folder:
        words = save_arguments(case, launch, Path(folder))
        tools.check(module, launch, words, Path(folder, "out"))
        return tools.time(module, words)


def report_compile_cost(tools: Toolchain) -> None:
    report, samples = tools.folder / "time.txt", []
    command = (tools.dcc, WORKLOADS / "saxpy.cpp", "--no-cache", "-o", tools.folder / "saxpy.dcm")
    for _ in range(5):
        run("/usr/bin/time", "--format=%e %M", f"--output={report}", *command)
        samples.append([float(figure) for figure in report.read_text().split()])
    seconds, kibibytes = map(statistics.median, zip(*samples, strict=True))
    print(f"compiling saxpy: {seconds:.2f} s, {kibibytes * 1024 / 1e6:.0f} MB at peak")


def report_speed(tools: Toolchain, ispc: Path, cases: list[Case]) -> None:
    rivals: list[peers.Peer] = [
        peers.Ispc(ispc, tools.folder),
        peers.opencl,
        peers.OpenMP(tools.folder),
    ]
    leads = defaultdict(list)
    for case in cases:
        print(f"{case.name:12}", end="", flush=True)
        launch = case.launch(size=1)
        ours = time_dcc(tools, case, launch)
        print(f"dcc {ours:<9.3f}", end="", flush=True)
        times = {}
        for name, theirs in (timing for rival in rivals for timing in rival(case, launch)):
            print(f"{name} {theirs:<9.3f}", end="", flush=True)
            times[name] = theirs
        print(f"lead {min(times.values()) / ours:.2f}")
        for name, theirs in (times | {"the fastest": min(times.values())}).items():
            leads[name].append(theirs / ours)
    for name, ratios in leads.items():
        mean = statistics.geometric_mean(min(ratio, LEAD_CAP) for ratio in ratios)
        print(f"lead over {name}: geometric mean {mean:.2f}, worst {min(ratios):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./x bench", description=__doc__)
    parser.add_argument("-k", default="", help="only the workloads whose name holds this")
    parser.add_argument("--dcc", type=Path, default="bazel-bin/tools/dcc")
    parser.add_argument("--ispc", type=Path, default="ispc")
    options = parser.parse_args()
    cases = [case for case in casebook.load(WORKLOADS) if options.k in case.name]
    if not cases:
        parser.error(f"no workload's name holds '{options.k}'")
    with tempfile.TemporaryDirectory() as work:
        tools = Toolchain(options.dcc.absolute(), "cpu", "cpp", Path(work))
        try:
            report_compile_cost(tools)
            report_speed(tools, options.ispc, cases)
        except Failure as failure:
            sys.exit(f"\nthe next entry failed: {failure}")


if __name__ == "__main__":
    main()
