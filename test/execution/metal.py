"""Runs a case's MSL as C++, against the stand-in in test/metal, as --reflect tells a host to."""

import ctypes
import json
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from casebook import Array, Case, Extent, Launch, judge, require
from toolchain import Refusal, Toolchain, run

STAND_IN = Path(__file__).parent.parent / "metal"
CLANG = ["clang++-22", "-std=c++20", "-O1", "-fPIC"]
# The kernel's buffers are arrays of one element, and are cast to atomics.
AS_METAL = ["-fno-strict-aliasing", "-fno-builtin", "-ffp-contract=off", "-fwrapv", "-w"]
AS_METAL += ["-Xclang", "-cl-single-precision-constant"]
DEFAULT_BLOCKS = [(256, 1, 1), (16, 16, 1), (8, 8, 4)]

Json = dict[str, Any]
Size = tuple[int, ...]


def three(extent: Extent) -> Size:
    return (*map(int, np.atleast_1d(extent)), 1, 1)[:3]


def to_dtype(described: str | Json) -> np.dtype[Any]:
    if isinstance(described, str):
        return np.dtype(described)
    if described["kind"] != "struct":
        return np.dtype((to_dtype(described["element"]), (described["count"],)))
    fields = described["fields"]
    layout = dict(
        names=[field["name"] for field in fields],
        formats=[to_dtype(field["type"]) for field in fields],
        offsets=[field["offset"] for field in fields],
        itemsize=described["size"],
    )
    return np.dtype(layout)  # type: ignore[call-overload, no-any-return]


def to_array(value: Any, dtype: np.dtype[Any]) -> Array:
    """An array, or a value spelled as on the command line, in the kernel's layout."""
    if isinstance(value, str):
        value = [json.loads(word.lower()) for word in value.split(",")]
    if dtype.names:
        value = value[list(dtype.names)]
    return np.array(value, dtype.base, order="C").ravel()


def to_cpp(msl: str, entry: str) -> str:
    """Makes threadgroup arrays static, and adds a function that passes what each attribute asks."""
    signature = re.search(rf"^kernel void {entry}\((.*)\)$", msl, re.MULTILINE)
    assert signature, f"no kernel is called {entry}"
    arguments = [
        f"Buffer{{self.buffers[{index}]}}" if index else f"self.{attribute}"
        for attribute, index in re.findall(r"\[\[(\w+)(?:\((\d+)\))?\]\]", signature[1])
    ]
    cpp = re.sub(r"^( +)threadgroup (?=\w+ \w+\[)", r"\1static ", msl, flags=re.MULTILINE)
    return (
        f'{cpp}extern "C" void run(const Thread &self) {{ ::{entry}({", ".join(arguments)}); }}\n'
    )


class Program:
    """One kernel, loaded into this process."""

    def __init__(self, reflection: Json, library: Path, has_barriers: bool) -> None:
        self.kernel = reflection
        self.library = ctypes.CDLL(str(library))
        self.has_barriers = has_barriers
        self.types = {each["name"]: to_dtype(each["type"]) for each in reflection["parameters"]}

    def launch(self, launch: Launch) -> dict[str, Array]:
        values = self.load_arguments(launch.args)
        threads = three(self.default_threads(values) if launch.threads is None else launch.threads)
        grid = tuple(-(-n // size) for n, size in zip(threads, self.kernel["block"], strict=True))
        buffers = {each["index"]: values[each["parameter"]] for each in self.kernel["buffers"]}
        if arguments := self.kernel.get("arguments"):
            given = dict(threads=threads, grid=grid, shared_bytes=launch.shared_bytes)
            buffers[arguments["index"]] = self.pack(arguments, values, given)
        code = np.zeros(1, np.int32)
        if status := self.kernel.get("status"):
            buffers[status["index"]] = code
        self.dispatch(buffers, grid)
        if code[0]:
            raise Refusal(
                f"the kernel faulted: {status}", self.kernel["status"]["faults"][str(code[0])]
            )
        return values

    def load_arguments(self, args: dict[str, Any]) -> dict[str, Array]:
        aliases = {n: v[1:] for n, v in args.items() if isinstance(v, str) and v.startswith("@")}
        values = {}
        for name in args.keys() - aliases.keys():
            value = to_array(args[name], self.types[name])
            padded = np.zeros(value.nbytes + 8, np.uint8)  # to a whole cell
            values[name] = padded[: value.nbytes].view(value.dtype)
            values[name][:] = value
        return values | {name: values[other] for name, other in aliases.items()}

    def count(self, values: dict[str, Array], name: str) -> int:
        return values[name].nbytes // self.types[name].itemsize

    def default_threads(self, values: dict[str, Array]) -> int:
        first = next(each for each in self.kernel["parameters"] if not each["read_only"])
        return self.count(values, first["name"])

    def pack(self, arguments: Json, values: dict[str, Array], given: Json) -> Array:
        block = np.zeros(arguments["size"], np.uint8)
        for field in arguments["fields"]:
            kind, name = field["kind"], field.get("parameter")
            if kind == "value":
                data = values[name]
            elif kind == "size":
                data = np.array([self.count(values, name)], np.int32)
            elif kind == "place":
                data = np.array([values[name].ctypes.data]).astype(np.int32)
            else:
                data = np.array(
                    [given[kind][field["axis"]] if "axis" in field else given[kind]], np.int32
                )
            block[field["offset"] :][: data.nbytes] = data.view(np.uint8)
        return block

    def dispatch(self, buffers: dict[int, Array], grid: Size) -> None:
        table = (ctypes.c_void_p * len(buffers))(
            *(buffers[n].ctypes.data for n in range(len(buffers)))
        )
        sizes = [(ctypes.c_uint * 3)(*size) for size in (grid, self.kernel["block"])]
        self.library.dispatch.restype = ctypes.c_bool
        together = self.library.dispatch(self.library.run, table, *sizes, self.has_barriers)
        require(together, "the threads of a threadgroup did not all come to one barrier")


class MetalToolchain(Toolchain):
    """MSL fixes a kernel's block and shared memory, so each launch declares its own in the IR."""

    def __init__(self, dcc: Path, backend: str, language: str, folder: Path) -> None:
        super().__init__(dcc, backend, language, folder)
        self.programs: dict[tuple[str, ...], Program] = {}
        self.flags: dict[Path, Sequence[str]] = {}

    @cached_property
    def dispatcher(self) -> Path:
        run(*CLANG, "-c", STAND_IN / "Threadgroups.cpp", "-o", path := self.folder / "dispatch.o")
        return path

    def compile(self, case: Case, flags: Sequence[str]) -> Path:
        """Returns the IR of the case's kernel alone, since Metal may refuse another in its file."""
        words = (str(self.source(case)), *flags)
        if words not in self.modules:
            self.modules[words] = self.folder / f"{case.source.name}-{len(self.modules)}.mlir"
            run(self.dcc, *words, "--emit=mlir", "-o", self.modules[words])
        name = rf'"?(?:\w+::)*{re.escape(case.launch().kernel or case.kernel)}"?'
        pattern = rf"^  dotcompute.kernel @{name}\(.*?^  }}$"
        kernel = re.search(pattern, self.modules[words].read_text(), re.MULTILINE | re.DOTALL)
        assert kernel, f"no kernel is called {case.kernel}"
        path = self.modules[words].with_suffix(f".{case.kernel}.mlir")
        path.write_text(kernel[0])
        self.flags[path] = [flag for flag in flags if flag.startswith(("-O", "--fp"))]
        return path

    def build(self, module: Path, block: Extent | None, shared_bytes: int) -> Program:
        heading, body = module.read_text().split("\n", 1)
        declared = [f"hints = {{shared_memory_bytes = {shared_bytes}}}"] if shared_bytes else []
        if block is not None or "block_size" in heading:
            size = re.findall(r"block_size = array<i32: (.*?)>", heading)
            extent = size[0] if block is None else ", ".join(map(str, three(block)))
            declared.append(f"block_size = array<i32: {extent}>")
        # Preparing the kernel has written its other attributes onto its ops.
        signature = re.sub(r"( attributes \{.*)? \{$", "", heading)
        text = f"{signature} attributes {{{', '.join(declared)}}} {{\n{body}"
        key = (text, *self.flags[module])
        if key not in self.programs:
            self.programs[key] = self.load(self.folder / f"kernel{len(self.programs)}", *key)
        return self.programs[key]

    def load(self, stem: Path, text: str, *flags: str) -> Program:
        ir, reflection, cpp, library = map(stem.with_suffix, [".mlir", ".json", ".cpp", ".so"])
        ir.write_text(text)
        msl = run(self.dcc, ir, *flags, "--emit=msl", "--reflect", reflection)
        [kernel] = json.loads(reflection.read_text())["kernels"]
        cpp.write_text(to_cpp(msl, kernel["entry"]))
        include = f"-I{STAND_IN / 'include'}"
        run(*CLANG, *AS_METAL, include, "-shared", cpp, self.dispatcher, "-o", library)
        return Program(kernel, library, "threadgroup_barrier" in msl)

    def check(self, module: Path, launch: Launch, words: Sequence[str], out: Path) -> None:
        program = self.build(module, launch.block, launch.shared_bytes)
        chosen = launch.block is not None or "block_size" in module.read_text()
        if program.kernel["observes_block"] and not chosen:
            default = DEFAULT_BLOCKS[np.size(launch.threads or 1) - 1]
            if list(default) != program.kernel["block"]:
                program = self.build(module, default, launch.shared_bytes)
        judge(launch, program.launch(launch).__getitem__)
