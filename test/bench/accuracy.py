"""Prints each math function's largest error in ULP, by backend and floating-point mode."""

import math
import sys
import tempfile
from pathlib import Path
from runpy import run_path
from typing import Any

import numpy as np

from casebook import Case, Launch
from toolchain import Toolchain, list_backends, save_arguments

FOLDER = Path(__file__).absolute().parents[1] / "execution" / "accuracy"
CASES = run_path(str(FOLDER / "cases.py"))
MODES = ("strict", "default", "fast")
ORDINARY = 2.0**-10, 100  # the sizes of the operands for --fp=fast


@np.errstate(all="ignore")
def measure(tools: Toolchain, function: str, dtype: Any, mode: str) -> float:
    x, y, z = CASES["operands"](np.random.default_rng(0), dtype)
    exact = CASES["FUNCTIONS"][function][0](x, y, z)
    kept = np.full(x.size, True)
    if tools.backend == "vulkan" or mode == "fast":
        kept &= CASES["is_normal"](dtype, x, y, z, exact)
    if mode == "fast":
        kept &= abs(exact) < np.finfo(dtype).max
        for operand in x, y:
            kept &= (abs(operand) >= ORDINARY[0]) & (abs(operand) <= ORDINARY[1])
    number = list(CASES["FUNCTIONS"]).index(function)
    launch = Launch(dict(function=number, x=x[kept], y=y[kept], z=z[kept], out=0 * x[kept]), {})
    kernel = "floats" if dtype == np.float32 else "doubles"
    case = Case(function, FOLDER / "functions", kernel, lambda: launch)
    words = save_arguments(case, launch, tools.folder)
    tools.launch(tools.compile(case, [f"--fp={mode}"]), *words, "--out", tools.folder / "out")
    got = np.load(tools.folder / "out" / "out.npy")
    signed_zero = mode != "fast" and function not in CASES["EITHER_ZERO"]
    return float(CASES["error_in_ulp"](got, exact[kept], signed_zero).max())


def describe(errors: list[float]) -> str:
    """Rounded up. One number stands for all the modes."""
    texts = [f"{math.ceil(e * 10 - 0.01) / 10:g}" if e < 1000 else f"{e:.0e}" for e in errors]
    return texts[0] if len(set(texts)) == 1 else " / ".join(texts)


def main() -> None:
    dcc = Path(sys.argv[1])
    backends = list_backends(dcc)
    columns = [(name, dtype) for dtype in (np.float32, np.float64) for name in backends]
    titles = [f"{name}, {'float' if dtype == np.float32 else 'double'}" for name, dtype in columns]
    print("| Function | Bound |", " | ".join(titles), "|")
    print("|---" * (2 + len(columns)) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        chains = {name: Toolchain(dcc, name, "cpp", Path(scratch)) for name in backends}
        for function, (_, bound) in CASES["FUNCTIONS"].items():
            cells = [
                describe([measure(chains[name], function, dtype, mode) for mode in MODES])
                for name, dtype in columns
            ]
            print(f"| `{function}` | {bound} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
