"""Kernels for programs in this workspace. Others use `dc_kernel_library`, of an installed dcc."""

load("@rules_cc//cc:defs.bzl", "cc_library")

def kernel_library(name, src, header, flags = ""):
    """The object of `src`, with its launchers in `header`.

    Args:
      name: The library.
      src: A source that includes no other file of the workspace.
      header: What programs include.
      flags: More for dcc.
    """
    outputs = [name + ".pic.o", "{}.include/{}".format(name, header)]
    native.genrule(
        name = name + "_files",
        # As tools, they would be built a second time.
        srcs = [src, "//tools:dcc-compiler"],
        outs = outputs,
        cmd = "$(location //tools:dcc-compiler) --no-cache $(location {}) -o $(location {}) --header $(location {}) {}".format(src, outputs[0], outputs[1], flags),
    )
    cc_library(
        name = name,
        srcs = outputs[:1],
        hdrs = outputs[1:],
        includes = [name + ".include"],
        linkstatic = True,
        deps = ["//runtime/api"],
    )
