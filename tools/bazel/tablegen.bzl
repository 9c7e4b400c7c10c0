"""Macros that run mlir-tblgen for a dialect or a set of passes."""

load("@rules_cc//cc:defs.bzl", "cc_library")

def _tablegen(td_file, td_deps, outs):
    for out, flags in outs.items():
        native.genrule(
            name = "gen_" + out,
            srcs = [td_file, "@llvm//:td_files", "@llvm//:bin/mlir-tblgen"] + td_deps,
            outs = [out],
            cmd = "$(location @llvm//:bin/mlir-tblgen) {} -I . -I external/llvm/include $(location {}) -o $@".format(flags, td_file),
        )

def dialect_tablegen(name, dialect, td_file, td_deps = [], types = False):
    """Generates a dialect's `<Part>.h.inc` and `<Part>.cpp.inc` files, and `dialect.md`.

    Args:
      name: The header-only library that holds the generated files.
      dialect: The dialect's name in the IR.
      td_file: The file that defines, or includes, everything in the dialect.
      td_deps: The project's files that it includes.
      types: Whether the dialect has types, attributes and enums of its own.
    """
    parts = {"Dialect": "dialect", "Ops": "op"}
    if types:
        parts.update({"Attributes": "attrdef", "Enums": "enum", "Types": "typedef"})
    code = {}
    for part, generator in parts.items():
        for suffix, what in [(".h.inc", "decls"), (".cpp.inc", "defs")]:
            code[part + suffix] = "-gen-{0}-{1} -dialect={2} -attrdefs-dialect={2} -typedefs-dialect={2}".format(generator, what, dialect)
    _tablegen(td_file, td_deps, code | {"dialect.md": "-gen-dialect-doc -dialect=" + dialect})
    cc_library(name = name, textual_hdrs = code.keys())

def passes_tablegen(name, group, td_file):
    """Generates `Passes.h.inc` and `passes.md`.

    Args:
      name: The header-only library that holds the generated file.
      group: Names the registration function, `register<group>Passes`.
      td_file: The file that declares the passes.
    """
    _tablegen(td_file, [], {"Passes.h.inc": "-gen-pass-decls -name=" + group, "passes.md": "-gen-pass-doc"})
    cc_library(name = name, textual_hdrs = ["Passes.h.inc"])
