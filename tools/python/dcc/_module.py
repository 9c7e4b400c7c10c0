"""Modules: the kernels of one source, or of one .dcm file."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ._compiler import Source
from ._kernel import Kernel
from ._runtime import Code, Error, fetch, library

PathLike = str | os.PathLike[str]


class Versions:
    """A module's code for each backend. With a source, one that it lacks is compiled on demand."""

    def __init__(self, first: Code, source: Source | None) -> None:
        self.first = first
        self.source = source
        self.by_backend = dict.fromkeys(first.backends, first)

    def __call__(self, backend: str) -> Code:
        if backend not in self.by_backend and self.source:
            code = self.source.compile([backend], warn=False)
            if code.kernels != self.first.kernels:
                raise Error(f"the kernels of '{self.source.path}' have changed: compile it again")
            self.by_backend.setdefault(backend, code)
        return self.by_backend.get(backend, self.first)


class Module:
    """Has each kernel as an attribute under its short name, and as an item under its full one."""

    def __init__(self, versions: Versions, max_threads: int) -> None:
        self.__kernels = {
            name: Kernel(description, versions, max_threads)
            for name, description in versions.first.kernels.items()
        }

    def __getitem__(self, name: str) -> Kernel:
        if name in self.__kernels:
            return self.__kernels[name]
        matches = [each for each in self.__kernels if each.endswith(f"::{name}")]
        if len(matches) == 1:
            return self.__kernels[matches[0]]
        if matches:
            raise KeyError(f"the name '{name}' is ambiguous: it fits {', '.join(matches)}")
        raise KeyError(f"there is no kernel '{name}': the kernels are {', '.join(self.__kernels)}")

    def __getattr__(self, name: str) -> Kernel:
        if name.startswith(("__", "_Module__")):
            raise AttributeError(name)
        try:
            kernel = self[name]
        except KeyError as error:
            raise AttributeError(error.args[0]) from None
        setattr(self, name, kernel)
        return kernel

    def __iter__(self) -> Iterator[str]:
        return iter(self.__kernels)

    def __dir__(self) -> list[str]:
        return [name.rpartition("::")[2] for name in self.__kernels]


def compile(
    source: PathLike,
    *flags: str,
    defines: Mapping[str, object] | None = None,
    include_directories: Sequence[PathLike] = (),
    backends: Sequence[str] = ("cpu",),
    max_threads: int = 0,
) -> Module:
    """Compiles a file, or takes it from dcc's cache. `flags` are those of the command line.

    `backends` are compiled now, and any other when a launch needs it. `max_threads` caps the CPU's
    workers.
    """
    if isinstance(backends, str) or isinstance(include_directories, str | os.PathLike):
        raise TypeError("backends and include_directories take lists")
    words = [*flags, *(f"-I{os.fspath(folder)}" for folder in include_directories)]
    for name, value in (defines or {}).items():
        words.append(f"-D{name}={str(value).lower() if isinstance(value, bool) else value}")
    origin = Source(os.fspath(source), words, Path.cwd())
    return Module(Versions(origin.compile(backends, warn=True), origin), max_threads)


def load(path: PathLike, *, max_threads: int = 0) -> Module:
    """Opens a .dcm file."""
    code = Code(fetch(library.dc_module_open, os.fsencode(path)))
    return Module(Versions(code, None), max_threads)
