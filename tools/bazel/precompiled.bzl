"""Libraries whose sources start from a precompiled header, which makes them 3x faster to compile."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "CPP_COMPILE_ACTION_NAME")
load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@rules_cc//cc:defs.bzl", "cc_library")

def _precompile(ctx):
    toolchain = find_cpp_toolchain(ctx)
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    context = cc_common.merge_compilation_contexts(
        compilation_contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps],
    )

    # Given `-include NAME.h`, Clang takes NAME.h.pch in its place, and an editor parses the text.
    header = ctx.actions.declare_file(ctx.label.name + ".h")
    ctx.actions.write(header, "".join(['#include "{}"\n'.format(h) for h in ctx.attr.headers]))
    precompiled = ctx.actions.declare_file(header.basename + ".pch")
    variables = cc_common.create_compile_variables(
        feature_configuration = features,
        cc_toolchain = toolchain,
        source_file = header.path,
        output_file = precompiled.path,
        user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts,
        quote_include_directories = context.quote_includes,
        system_include_directories = context.system_includes,
        use_pic = True,
    )
    action = dict(feature_configuration = features, action_name = CPP_COMPILE_ACTION_NAME)
    ctx.actions.run(
        executable = cc_common.get_tool_for_action(**action),
        arguments = ["-xc++-header", "-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"] +
                    cc_common.get_memory_inefficient_command_line(variables = variables, **action),
        inputs = depset([header, ctx.file._clang], transitive = [context.headers]),
        outputs = [precompiled],
        # Clang records absolute paths, and these hold in any checkout. See also .bazelrc.
        env = {"PWD": "/proc/self/cwd"},
        execution_requirements = {"no-sandbox": ""},
        mnemonic = "Precompile",
    )
    return [DefaultInfo(files = depset([header, precompiled]))]

precompiled_header = rule(
    implementation = _precompile,
    attrs = {
        "deps": attr.label_list(providers = [CcInfo]),
        "headers": attr.string_list(),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
        "_clang": attr.label(default = "@llvm//:bin/clang", allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)

def mlir_library(name, precompiled = "mlir", copts = [], **kwargs):
    """A `cc_library` that works on the dotcompute dialect.

    Args:
      name: The library.
      precompiled: The header of this package that it starts from: `mlir` or `clang`.
      copts: More flags.
      **kwargs: Passed to `cc_library`.
    """
    cc_library(
        name = name,
        additional_compiler_inputs = ["//tools/bazel:" + precompiled],
        copts = copts + ["-include", "$(BINDIR)/tools/bazel/{}.h".format(precompiled)],
        **kwargs
    )
