"""Compiles and launches compute kernels.

m = dcc.compile("saxpy.cpp")
m.saxpy(2.0, x, y)
"""

from ._compiler import CompileError, CompileWarning
from ._kernel import Kernel
from ._module import Module, compile, load
from ._runtime import Error

__all__ = ["CompileError", "CompileWarning", "Error", "Kernel", "Module", "compile", "load"]
