"""Counts the weak results of each litmus test, beside those of the twins that lack its ordering."""

import sys
import tempfile
from functools import partial
from pathlib import Path
from runpy import run_path

from casebook import Case, Outputs
from toolchain import Toolchain, list_backends, save_arguments

FOLDER = Path(__file__).absolute().parents[1] / "execution" / "litmus"
CASES = run_path(str(FOLDER / "cases.py"))
LAUNCHES = 3


def count(tools: Toolchain, test: str, ordering: str) -> int:
    found: list[int] = []

    def tally(outputs: Outputs) -> None:
        found.append(CASES["count_weak"](test, outputs))

    # The stand-in for CUDA's driver is slow.
    rounds = CASES["ROUNDS"] // (100 if tools.backend == "cuda" else 1)
    make = partial(CASES["make_launch"], test, ordering, rounds, tally)
    case, launch = Case(test, FOLDER / "litmus", test, make), make()
    words = save_arguments(case, launch, tools.folder)
    for _ in range(LAUNCHES):
        tools.check(tools.compile(case, []), launch, words, tools.folder / "out")
    return sum(found)


def main() -> int:
    dcc = Path(sys.argv[1])
    backends = list_backends(dcc)
    print(f"Weak results in {CASES['ROUNDS'] * LAUNCHES:,} rounds; a hundredth of that on cuda\n")
    print("| Test | Ordering | Allowed |", " | ".join(backends), "|")
    print("|---" * (3 + len(backends)) + "|")
    status = 0
    with tempfile.TemporaryDirectory() as scratch:
        chains = [Toolchain(dcc, name, "cpp", Path(scratch)) for name in backends]
        for test, title in ("pass", "Message passing"), ("buffer", "Store buffering"):
            for ordering in CASES["ALLOWED"][test] + CASES["FORBIDDEN"][test]:
                is_allowed = ordering in CASES["ALLOWED"][test]
                counts = [count(tools, test, ordering) for tools in chains]
                status |= any(counts) and not is_allowed
                cells = title, ordering, "yes" if is_allowed else "no", *(f"{n:,}" for n in counts)
                print("|", " | ".join(cells), "|", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
