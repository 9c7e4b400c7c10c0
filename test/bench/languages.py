"""Times each workload from OpenCL C and from CUDA C, as a ratio to its time from C++."""

import statistics
import sys
import tempfile
from pathlib import Path

import casebook
from toolchain import Toolchain, save_arguments

LANGUAGES = ("cpp", "cl", "cu")
ROUNDS = 3


def main() -> None:
    dcc, wanted = Path(sys.argv[1]).absolute(), sys.argv[2:]
    ratios: dict[str, list[float]] = {language: [] for language in LANGUAGES[1:]}
    for case in casebook.load(casebook.WORKLOADS):
        if wanted and case.name not in wanted:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            launch = case.launch(size=1)
            words = save_arguments(case, launch, Path(scratch))
            modules = {}
            for language in LANGUAGES:
                tools = Toolchain(dcc, "cpu", language, Path(scratch))
                modules[language] = tools.compile(case, launch.flags)
                tools.check(modules[language], launch, words, tools.folder / "out")
            best = dict.fromkeys(LANGUAGES, float("inf"))
            for language in LANGUAGES * ROUNDS:
                best[language] = min(best[language], tools.time(modules[language], words))
        for language, each in ratios.items():
            each.append(best[language] / best["cpp"])
        cells = "  ".join(f"{language} {each[-1]:.2f}" for language, each in ratios.items())
        print(f"{case.name:12}cpp {best['cpp']:8.3f} ms  {cells}", flush=True)
    for language, each in ratios.items():
        mean = statistics.geometric_mean(each)
        print(f"{language}: geometric mean {mean:.2f}, worst {max(each):.2f}")


if __name__ == "__main__":
    main()
