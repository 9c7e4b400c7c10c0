"""C#'s rules: each kernel of probes.cs must give what the C# compiler's build of it gives."""

import itertools
import json
import os
import re
import subprocess
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np

from casebook import Array, Launch, Rng, case

HERE = Path(__file__).absolute().parent
KERNELS = re.findall(r"\[Kernel\]\s+public static void (\w+)", (HERE / "probes.cs").read_text())


def make_inputs() -> dict[str, Array]:
    rng = np.random.default_rng(1)
    edges = [0, 1, -1, 31, 33, 255, -(2**15), 2**31 - 1, -(2**31), 2**32 - 1, 2**63 - 1, -(2**63)]
    pairs = np.array(list(itertools.product(edges, edges)), np.int64)
    pairs = np.concatenate([pairs, rng.integers(-(2**63), 2**63, (157, 2))])
    sizes = [0, 0.5, 0.99, 1.5, 2.5, 255.5, 300, 40000, 1e30, np.inf, np.nan]
    sizes += [2.0**power + step for power in (31, 32, 63, 64) for step in (-1, -0.5, 0)]
    reals = rng.normal(0, 40, len(pairs))
    reals[: 2 * len(sizes)] = [sign * size for size in sizes for sign in (1.0, -1.0)]
    return dict(a=pairs[:, 0].copy(), b=pairs[:, 1].copy(), x=reals)


@cache
def run_on_dotnet() -> dict[str, Array]:
    dotnet = Path(os.environ["DCC_DOTNET"])
    compiler = max(dotnet.parent.glob("sdk/*/Roslyn/bincore/csc.dll"))
    runtime = max(dotnet.parent.glob("shared/Microsoft.NETCore.App/*"))
    references = dotnet.parent.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*/System*.dll")
    environment = os.environ | {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "reference.dll")
        flags = ["-nologo", "-warn:0", f"-out:{program}", *(f"-r:{path}" for path in references)]
        sources = [HERE / "probes.cs", HERE / "reference.cs"]
        subprocess.run([dotnet, compiler, *flags, *sources], check=True, env=environment)
        framework = {"name": runtime.parent.name, "version": runtime.name}
        settings = json.dumps({"runtimeOptions": {"framework": framework}})
        program.with_suffix(".runtimeconfig.json").write_text(settings)
        for name, values in make_inputs().items():
            values.tofile(Path(scratch, name))
        subprocess.run([dotnet, program, scratch], check=True, env=environment)
        return {name: np.fromfile(Path(scratch, name), np.int64) for name in KERNELS}


def probe(name: str, rng: Rng) -> Launch:
    inputs = make_inputs()
    threads = inputs["a"].size
    want = run_on_dotnet()[name].reshape(threads, -1)
    return Launch(
        inputs | dict(o=np.zeros_like(want)), dict(o=want), threads, flags=("--fp=strict", "-w")
    )


for kernel in KERNELS:
    globals()[kernel] = case("probes")(partial(probe, kernel))
