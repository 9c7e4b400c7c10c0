"""Times three elementwise kernels in turn, and fused.

usage: fusion.py DCC [BACKEND]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from casebook import Case, Launch, blank
from toolchain import Toolchain, save_arguments

SOURCE = Path(__file__).with_name("chain.cpp")


def main() -> None:
    dcc, backend = Path(sys.argv[1]).absolute(), (*sys.argv[2:], "cpu")[0]
    n = 2**24 if backend == "cpu" else 2**26
    x = np.random.default_rng(0).random(n, np.float32)
    spans = dict(x=x, scaled=3 * x, shifted=3 * x - 1, y=np.maximum(3 * x - 1, 0))
    steps = dict(
        scale=("x", "scaled"),
        shift=("scaled", "shifted"),
        rectify=("shifted", "y"),
        fused=("x", "y"),
    )
    times = {}
    with tempfile.TemporaryDirectory() as scratch:
        tools = Toolchain(dcc, backend, "cpp", Path(scratch))
        for kernel, (source, target) in steps.items():
            want = {target: spans[target]}
            launch = Launch({source: spans[source], "n": n} | blank(want), want, n, tolerance=1e-6)
            case = Case(kernel, SOURCE, kernel, Launch)
            module, words = tools.compile(case, ()), save_arguments(case, launch, tools.folder)
            tools.check(module, launch, words, tools.folder / "out")
            times[kernel] = tools.time(module, words)
    fused = times.pop("fused")
    apart = sum(times.values())
    print(f"in turn {apart:.3f} ms, fused {fused:.3f} ms: {apart / fused:.2f}x as fast")


if __name__ == "__main__":
    main()
