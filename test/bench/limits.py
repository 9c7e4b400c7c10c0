"""Measures how compiling grows with a kernel's length, and what a refusal past a limit costs."""

import argparse
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

HEAD = "#include <dotcompute/kernel.h>\n"
SIGNATURE = "[[dc::kernel]] void k(dc::span<const float> x, dc::span<float> y, int n)"


def kernel(body: str, before: str = "") -> str:
    start = "int i = dc::thread_id().x; float v = x[i];"
    if "room" in body:
        start += " auto room = dc::shared<float>(256);"
    return f"{HEAD}{before}\n{SIGNATURE} {{\n{start}\n{body}\ny[i] = v;\n}}\n"


def repeated(step: str, before: str = "") -> Callable[[int], str]:
    def expand(text: str, count: int) -> str:
        return "\n".join(text.replace("#", str(k + 1)) for k in range(count))

    return lambda count: kernel(expand(step, count), expand(before, count))


# Each has the number of steps of its short kernel.
GROWING = {
    "arithmetic": (repeated("v = v * v + #.5f;"), 500),
    "loads and stores": (repeated("v += x[i + # * n]; y[i + # * n] = v;"), 100),
    "branches": (repeated("if (v > #) y[i + # * n] = v; else v += x[i + #];"), 50),
    "loops": (repeated("for (int j = 0; j < n; ++j) v = v * x[j] + #;"), 50),
    "helpers": (repeated("v = f#(v);", "static float f#(float v) { return dc::exp(v) - #; }"), 50),
    "barriers": (
        repeated("room[i & 255] = v; dc::barrier(); v += room[(i + #) & 255]; dc::barrier();"),
        20,
    ),
}


def doubling(depth: int) -> str:
    calls = "".join(
        f"static float f{k + 1}(float v) {{ return f{k}(v) * f{k}(v + 1); }}\n"
        for k in range(depth)
    )
    return kernel(f"v = f{depth}(v);", "static float f0(float v) { return v * v; }\n" + calls)


def list_excesses() -> Iterator[tuple[str, str, str]]:
    """A limit, a source that is past it, and a part of the refusal."""
    yield "source size", kernel("") + " " * (256 << 20), "256 MiB"
    yield "nested expressions", kernel("v = " + "- " * 100_000 + "v;"), "nested too deeply"
    yield "nested branches", kernel("if (v > 0) " * 5000 + "v = 1;"), "nest more than"
    yield "inlined size", doubling(40), "operations"
    yield "written size", repeated("v = v * v + #.5f;")(300_000), "operations"
    yield "private memory", kernel("float a[1 << 28] = {}; a[n] = v; v = a[i];"), "local memory"
    yield "shared memory", kernel("v = dc::shared<float>(1 << 28)[i];"), "shared memory"


def compile_once(dcc: Path, source: str, backend: str) -> tuple[float, float, str]:
    """The processor's seconds, the peak in MB, and the errors."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "k.cpp").write_text(source)
        timed = "/usr/bin/time", "--quiet", "--format=%U %S %M", "--output=cost"
        flags = "-w", "--no-cache", f"--backends={backend}", "-o", "k.dcm"
        done = subprocess.run(
            [*timed, dcc, "k.cpp", *flags], cwd=folder, capture_output=True, text=True, check=False
        )
        assert done.returncode == bool(done.stderr), done.stderr[:500]
        user, system, kibibytes = map(float, Path(folder, "cost").read_text().split())
    return user + system, kibibytes * 1024 / 1e6, done.stderr


def main() -> None:
    parser = argparse.ArgumentParser(prog="./x bench limits", description=__doc__)
    parser.add_argument("dcc", type=lambda text: Path(text).absolute())
    parser.add_argument("-k", default="", metavar="NAME", help="only the rows with this in them")
    parser.add_argument("--backend", action="append")
    options = parser.parse_args()
    backends = options.backend or ["cpu", "cuda", "opencl", "vulkan"]

    def row(name: str, cells: list[str]) -> None:
        print(f"| {name} |", " | ".join(cells), "|", flush=True)

    row("Ten times the", backends)
    row("---", ["---"] * len(backends))
    for name, (make, count) in GROWING.items():
        cells = []
        for backend in backends if options.k in name else ():
            short, long = (compile_once(options.dcc, make(n), backend) for n in (count, 10 * count))
            assert not short[2] + long[2], (short[2] + long[2])[:500]
            cells.append(f"{long[0] / short[0]:.1f}x to {long[0]:.1f} s; {long[1] / short[1]:.1f}x")
        if cells:
            row(f"{name}, from {count}", cells)
    print()
    row("Past the limit on", backends)
    row("---", ["---"] * len(backends))
    for name, source, refusal in list_excesses():
        cells = []
        for backend in backends if options.k in name else ():
            seconds, megabytes, errors = compile_once(options.dcc, source, backend)
            cost = f"{seconds:.1f} s, {megabytes:.0f} MB"
            cells.append(cost if refusal in errors else (errors[:150] or "left to the launch"))
        if cells:
            row(name, cells)


if __name__ == "__main__":
    main()
