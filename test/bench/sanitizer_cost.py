"""Times the workloads of test/execution with and without --sanitize, and compares their outputs.

Run it as: PYTHONPATH=test/execution /usr/bin/python3 test/bench/sanitizer_cost.py
"""

import argparse
import filecmp
import resource
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import casebook
from casebook import WORKLOADS, Case, Failure
from toolchain import run, save_arguments


@dataclass
class Times:
    command_s: float
    command_cpu_s: float
    kernel_ms: float


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(dcc: Path, words: list[str], out: Path) -> Times:
    start, cpu_start = time.monotonic(), cpu_seconds()
    run(dcc, "run", *words, "--out", out)
    wall, cpu = time.monotonic() - start, cpu_seconds() - cpu_start
    return Times(wall, cpu, float(run(dcc, "bench", *words).rpartition("median_ms=")[2]))


def report(dcc: Path, case: Case, work: Path) -> None:
    launch = case.launch(size=1)
    words = [str(case.source.with_suffix(".cpp")), *save_arguments(case, launch, work)]
    normal = measure(dcc, words, work / "normal")
    checked = measure(dcc, [*words, "--sanitize"], work / "checked")
    outputs = (work / "normal").iterdir()
    same = all(filecmp.cmp(path, work / "checked" / path.name, shallow=False) for path in outputs)
    print(
        f"{case.name:11} command {normal.command_s:5.2f} s, {checked.command_s:5.2f} s"
        f" ({checked.command_s / normal.command_s:4.1f}x;"
        f" CPU time {checked.command_cpu_s / normal.command_cpu_s:4.1f}x)"
        f"  kernel {normal.kernel_ms:6.2f} ms, {checked.kernel_ms:7.2f} ms"
        f" ({checked.kernel_ms / normal.kernel_ms:5.1f}x)  outputs {'same' if same else 'differ'}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-k", default="", help="only the workloads whose name holds this")
    parser.add_argument("--dcc", type=Path, default="bazel-bin/tools/dcc")
    options = parser.parse_args()
    for case in casebook.load(WORKLOADS):
        if options.k in case.name:
            with tempfile.TemporaryDirectory() as work:
                try:
                    report(options.dcc.absolute(), case, Path(work))
                except Failure as failure:
                    sys.exit(f"{case.name}: {failure}")


if __name__ == "__main__":
    main()
