"""Compares dcc with the host's C++ compiler on random kernels."""

import argparse
import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random

import reference
from kernels import make_kernel, write_source
from shrink import keep, shrink
from toolchain import list_backends, run
from trial import Finding, Target, Tools, Trial

BATCH = 12  # one kernel of each policy
BACKENDS = ("cpu", "cuda", "opencl", "vulkan")
CPU_LEVELS = {"x86-64-v2": "sse4.2", "x86-64-v3": "avx2"}


@dataclass
class Report:
    launches: Counter[str] = field(default_factory=Counter)
    watched: Counter[str] = field(default_factory=Counter)
    passes: Counter[tuple[str, str]] = field(default_factory=Counter)
    findings: list[Finding] = field(default_factory=list)


def coarsen_in_place(options: str) -> str:
    return (
        f"--pass-at=prepared=dc-drop-barriers,dc-coarsen{{{options}}},"
        "dc-combine-atomics,dc-privatize-atomics,dc-group-accesses"
    )


def list_targets(dcc: Path, wanted: list[str] | None) -> list[Target]:
    """The ways to compile for each backend. One that is listed twice gets twice the turns."""
    present = list_backends(dcc)
    for name in sorted(set(wanted or BACKENDS) - set(present)):
        if wanted:
            sys.exit(f"fuzz: there is no device for {name}")
        print(f"skipped: {name}, which has no device")
    features = run(dcc, "devices")
    cpu_flags = [f"--vector-width={1 << power}" for power in range(7)]
    cpu_flags += [f"--cpu={level}" for level, feature in CPU_LEVELS.items() if feature in features]
    cpu_flags += ["-O0", "-O0", "-O3", "-O3", "-O3", "-O3"]
    # PoCL takes a second to build a kernel.
    both = ["-O3", "-O0"]
    flags = dict(cpu=cpu_flags, opencl=both, vulkan=3 * both, cuda=4 * both)
    flags["cpu"] += ["--coarsen=1,3", coarsen_in_place("x=2 y=2")]
    flags["cuda"] += ["--coarsen=4,2", "--coarsen=2", "--coarsen=3,3"]
    flags["vulkan"] += [coarsen_in_place("x=2 y=2 interleave stride")]
    return [
        Target(name, (flag,))
        for name in flags
        if name in (wanted or present)
        for flag in flags[name]
    ]


def choose_targets(ways: list[Target], turn: int | None) -> list[Target]:
    """For a turn, one way for the CPU and one for the other backends."""
    if turn is None:
        return list(dict.fromkeys(ways))
    cpu = [way for way in ways if way.backend == "cpu"]
    others = [way for way in ways if way.backend != "cpu"]
    return [some[turn % len(some)] for some in (cpu, others) if some]


def try_batch(tools: Tools, ways: list[Target], in_turn: bool, seeds: range) -> Report:
    number = seeds.start // BATCH
    targets = choose_targets(ways, number if in_turn else None)
    report = Report()
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(tools, [make_kernel(seed) for seed in seeds], Path(scratch))
        for target in targets:
            report.findings += trial.check(target)
            report.launches[str(target)] += len(seeds)
        for target in (each for each in targets if "-O3" in each.flags):
            report.watched[target.backend] += 1
            names = trial.list_passes(Random(number).choice(trial.kernels), target)
            report.passes.update((target.backend, name) for name in names)
    return report


def print_report(total: Report) -> None:
    print("Kernels compared:")
    for target, count in sorted(total.launches.items()):
        print(f"  {count:7}  {target}")
    for backend, watched in sorted(total.watched.items()):
        print(f"Of {watched} kernels watched on {backend}, each pass changed:")
        for (owner, name), count in sorted(total.passes.items()):
            if owner == backend:
                print(f"  {count:7}  {name}")


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./x fuzz", description=__doc__)
    add = parser.add_argument
    add("--dcc", type=Path, default=Path("bazel-bin/tools/dcc"))
    add("--first", type=int, default=0, metavar="SEED")
    add("--count", type=int, default=1200, help="kernels (default: %(default)s)")
    add("--backend", action="append", help="default: each that has a device")
    add("--in-turn", action="store_true", help="compile each for the CPU and one GPU, one way each")
    add("--load-pass-plugin", action="append", default=[], type=Path, metavar="FILE")
    add("--pass-at", action="append", default=[], metavar="POINT=PASSES")
    add("--shrink", type=float, default=300, metavar="SECONDS", help="for each of five failures")
    add("--keep", type=Path, default=Path("out/fuzz"), metavar="DIR", help="for those failures")
    add("--print", action="store_true", help="print the kernels, and run nothing")
    return parser.parse_args()


def main() -> int:
    options = parse()
    seeds = range(options.first, options.first + options.count)
    if options.print:
        print(write_source([make_kernel(seed) for seed in seeds]))
        return 0
    flags = [f"--load-pass-plugin={path.absolute()}" for path in options.load_pass_plugin]
    flags += [f"--pass-at={passes}" for passes in options.pass_at]
    ways = list_targets(options.dcc, options.backend)
    total = Report()
    with tempfile.TemporaryDirectory() as scratch:
        tools = Tools(options.dcc.absolute(), reference.build_runner(Path(scratch)), tuple(flags))
        batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
        with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            for report in pool.map(partial(try_batch, tools, ways, options.in_turn), batches):
                total.launches += report.launches
                total.watched += report.watched
                total.passes += report.passes
                total.findings += report.findings
                for found in report.findings:
                    print(f"FAIL: {found}", flush=True)
        print_report(total)
        for found in list({each.kernel.seed: each for each in total.findings}.values())[:5]:
            folder = options.keep.absolute() / found.kernel.name
            folder.mkdir(parents=True, exist_ok=True)
            keep(tools, shrink(tools, found, folder, options.shrink), folder)
            print(f"kept: {folder}", flush=True)
    failed = len({found.kernel.seed for found in total.findings})
    print(f"{len(seeds) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
