"""Times the workloads under each consistency model, as a ratio to their time when relaxed.

usage: consistency.py DCC [BACKEND]
"""

import statistics
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import casebook
from toolchain import Toolchain, save_arguments

# With the slowdown that DotCompute's documentation gives for each.
MODELS = {"relaxed": 1.0, "release_acquire": 1.15, "sequential": 1.4}


def main() -> None:
    dcc, backend = Path(sys.argv[1]).absolute(), (*sys.argv[2:], "cpu")[0]
    ratios: dict[str, list[float]] = {model: [] for model in MODELS}
    for case in casebook.load(casebook.WORKLOADS):
        with tempfile.TemporaryDirectory() as scratch:
            tools = Toolchain(dcc, backend, "cpp", Path(scratch))
            launch = case.launch(size=1)
            words, times = save_arguments(case, launch, tools.folder), {}
            for model in MODELS:
                attributes = f"[[dc::kernel, dc::consistency(dc::order::{model})"
                source = tools.folder / f"{model}.cpp"
                source.write_text(
                    tools.source(case).read_text().replace("[[dc::kernel", attributes)
                )
                module = tools.compile(replace(case, source=source), launch.flags)
                tools.check(module, launch, words, tools.folder / "out")
                times[model] = tools.time(module, words)
                ratios[model].append(times[model] / times["relaxed"])
        cells = "  ".join(f"{model} {each[-1]:.2f}" for model, each in list(ratios.items())[1:])
        print(f"{case.name:12}{times['relaxed']:8.3f} ms  {cells}", flush=True)
    for model, each in list(ratios.items())[1:]:
        print(
            f"{model}: geometric mean {statistics.geometric_mean(each):.2f}, "
            f"median {statistics.median(each):.2f}, worst {max(each):.2f}; "
            f"DotCompute documents {MODELS[model]:.2f}"
        )


if __name__ == "__main__":
    main()
