"""Compares dcc with the host's C++ compiler on short random kernels over arrays of records.

These get what the kernels of fuzz.py are too mixed for: narrow lanes, wide accesses under a mask,
rows found by division, and stores merged across a branch.
"""

import argparse
import ctypes
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

import reference
from casebook import Case, Launch, Rng
from expectations import Expectations
from expressions import Expressions, Scope
from policies import USUAL
from run_cases import CPUS, Result, report, run_case
from shape import Shape
from syntax import I8, I16, I32, U8, U16, Integer, value, varying
from toolchain import Toolchain, run

STRIDES = range(1, 9)
MOST_THREADS = 9000  # enough for a record to straddle two pages
# A divisor that varies keeps a kernel's lanes wide.
WEIGHTS = USUAL | dict(load=0, own=0, real=0, bits=0, uniform=0, convert=0.5, divide=0.2)
CONDITIONS = ("true", "b[i] & 1", "b[i] & 1", "!(b[i] & 15)", "b[i] & 31")


@dataclass
class Kernel:
    name: str
    spans: dict[str, tuple[Integer, int]]  # each one's type, and the fields of its records
    body: str

    def for_dcc(self) -> str:
        spans = "".join(f"dc::span<{type}> {name}, " for name, (type, _) in self.spans.items())
        head = f"[[dc::kernel]] void {self.name}({spans}int n, int w)"
        return f"{head} {{\nif (int i = dc::thread_id().x; i < n) {self.body}\n}}\n"

    def for_host(self) -> str:
        arrays = "".join(f"{type} *{name}, " for name, (type, _) in self.spans.items())
        head = f'extern "C" void {self.name}({arrays}int n, int w)'
        return f"{head} {{\nfor (int i = 0; i < n; ++i) {self.body}\n}}\n"


def make_kernel(seed: int, stride: int) -> Kernel:
    random = Random(f"{seed} {stride}")
    types = [[U8, I8], [U16, I16], [U8, I8, U16, I16], [U8, I32]][seed % 4]
    a, b, out = random.choices(types, k=3)
    fields = random.choice([1, 1, 1, 2, 3, 4, random.choice(STRIDES)])
    values = [value(f"a[{stride} * i + {k}]", a) for k in range(stride)]
    values = [value("b[i]", b), *random.sample(values, random.randint(1, stride))]
    conditions = list(CONDITIONS)
    if I32 in types:
        values += [value(text, b) for text in ("b[i % w]", "b[i / w]", "b[i % w > 0 ? i - 1 : i]")]
        values += [value("((i - 700) / w)", I32), value(f"out[{fields} * i]", out)]
        conditions += ["i % w > 0 && i % w < w - 1", "i / w % 2"]
    expressions = Expressions(random, WEIGHTS, Shape.draw(random, False))
    scope = Scope([varying(each) for each in values], [], [], [], [], None)
    written = random.sample(range(fields), random.choice([fields, fields, 1]))

    def side() -> str:
        depth = random.randint(1, 2)
        stores = (f"out[{fields} * i + {k}] = {expressions.make(scope, depth)};\n" for k in written)
        return f"{{\n{''.join(stores)}}}"

    otherwise = f" else {side()}" if random.random() < 0.3 else ""
    body = f"{{ if ({random.choice(conditions)}) {side()}{otherwise} }}"
    return Kernel(f"k{seed}_{stride}", dict(a=(a, stride), b=(b, 1), out=(out, fields)), body)


def make_launch(kernel: Kernel, host: ctypes.CDLL, rng: Rng) -> Launch:
    n, w = int(rng.integers(2000, MOST_THREADS)), int(rng.integers(1, rng.choice([8, 900])))
    arrays = {}
    for name, (type, fields) in kernel.spans.items():
        numbers = rng.integers(type.low, type.high + 1, n * fields)
        numbers[::5] = rng.choice([type.low, type.high, 0], numbers[::5].size)
        arrays[name] = numbers.astype(str(type)[:-2])
    want = {name: array.copy() for name, array in arrays.items()}
    host[kernel.name](*(ctypes.c_void_p(array.ctypes.data) for array in want.values()), n, w)
    return Launch(arrays | dict(n=n, w=w), want, n)


def try_seed(tools: Toolchain, seed: int) -> Iterator[Result]:
    kernels = [make_kernel(seed, stride) for stride in STRIDES]
    source, host_source = (tools.folder / f"{side}{seed}.cpp" for side in ("records", "host"))
    top = "#include <dotcompute/kernel.h>\n#include <stdint.h>\n"
    source.write_text(top + "".join(kernel.for_dcc() for kernel in kernels))
    host_source.write_text(top + "".join(kernel.for_host() for kernel in kernels))
    library = host_source.with_suffix(".so")
    flags = ("-fsanitize-trap=undefined", f"-I{reference.HOST}", "-shared", "-fPIC")
    run(*reference.CLANG, *flags, host_source, "-o", library)
    for kernel in kernels:
        make = partial(make_launch, kernel, ctypes.CDLL(str(library)))
        yield from run_case(
            Case(kernel.name, source, kernel.name, make), tools, CPUS, Expectations()
        )


def main() -> int:
    parser = argparse.ArgumentParser(prog="./x fuzz records", description=__doc__)
    add = parser.add_argument
    add("--dcc", type=Path, default=Path("bazel-bin/tools/dcc"))
    add("--first", type=int, default=0, metavar="SEED")
    add("--count", type=int, default=100, help="seeds, of 8 kernels each (default: %(default)s)")
    add("--keep", type=Path, metavar="DIR", help="leave the kernels and their data here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.keep or Path(scratch)).absolute()
        work.mkdir(parents=True, exist_ok=True)
        tools = Toolchain(options.dcc.absolute(), "cpu", "cpp", work)
        seeds = range(options.first, options.first + options.count)
        return report(result for seed in seeds for result in try_seed(tools, seed))


if __name__ == "__main__":
    sys.exit(main())
