"""The rule that compiles kernels with dcc."""

def _compile(ctx):
    compiler = ctx.file._compiler
    root = compiler.dirname.removesuffix("/bin")
    contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps]
    context = cc_common.merge_compilation_contexts(compilation_contexts = contexts)

    arguments = ctx.actions.args()
    arguments.add_all([ctx.file.src, "-o", ctx.outputs.object, "--header", ctx.outputs.header])
    arguments.add_joined("--backends", ctx.attr.backends, join_with = ",")

    # Nothing comes from outside the action's inputs.
    arguments.add_all(["--no-cache", "--sysroot", root + "/sysroot", "--cuda-path", root + "/cuda"])
    arguments.add_all(["-Xcompiler", "-resource-dir={}/clang".format(root), "-Werror=date-time"])
    arguments.add_all(["--config", ctx.file.config] if ctx.file.config else ["--no-config"])

    arguments.add_all([".", ctx.bin_dir.path], before_each = "-I")
    arguments.add_all(depset(transitive = [context.quote_includes, context.includes]), before_each = "-I")
    arguments.add_all(context.system_includes, before_each = "-isystem")
    arguments.add_all(depset(ctx.attr.defines, transitive = [context.defines]), before_each = "-D")
    if ctx.attr.namespace:
        arguments.add("--namespace", ctx.attr.namespace)
    if [flag for flag in ctx.attr.copts if "native" in flag.split("=")[-1].split(",")]:
        fail("--cpu=native would depend on the machine that builds: name the processor")
    arguments.add_all(ctx.attr.copts)

    ctx.actions.run(
        executable = compiler,
        arguments = [arguments],
        inputs = depset([ctx.file.src] + ctx.files.hdrs + ctx.files.config, transitive = [context.headers]),
        tools = ctx.files._compiler_files + (ctx.files._cuda_files if "cuda" in ctx.attr.backends else []),
        outputs = [ctx.outputs.object, ctx.outputs.header],
        env = {"LD_LIBRARY_PATH": root + "/libraries"},
        mnemonic = "DccCompile",
        progress_message = "Compiling the kernels of %{input}",
    )

_kernel_object = rule(
    implementation = _compile,
    attrs = {
        "backends": attr.string_list(),
        "config": attr.label(allow_single_file = [".json"]),
        "copts": attr.string_list(),
        "defines": attr.string_list(),
        "deps": attr.label_list(providers = [CcInfo]),
        "hdrs": attr.label_list(allow_files = True),
        "header": attr.output(),
        "namespace": attr.string(),
        "object": attr.output(),
        "src": attr.label(allow_single_file = True),
        "_compiler": attr.label(default = "@dcc//:bin/dcc-compiler", allow_single_file = True),
        "_compiler_files": attr.label(default = "@dcc//:compiler_files"),
        "_cuda_files": attr.label(default = "@dcc//:cuda_files"),
    },
)

def dc_kernel_library(name, srcs, hdrs = [], deps = [], backends = ["cpu"], defines = [], copts = [], namespace = "", config = None, **kwargs):
    """A C++ library with the kernels of `srcs`, and a header of launchers for each: `STEM.h`.

    Args:
      name: The library.
      srcs: The sources. Each is one action.
      hdrs: The files that they include.
      deps: C++ libraries whose headers they include.
      backends: Of cpu, cuda, opencl and vulkan.
      defines: Macros, for the kernels alone.
      copts: More flags for dcc.
      namespace: Puts the launchers in `dc::launch::NAMESPACE`.
      config: A dcc.json.
      **kwargs: Passed to the `cc_library`.
    """
    stems = [src.rpartition(":")[2].rpartition(".")[0] for src in srcs]
    for src, stem in zip(srcs, stems):
        _kernel_object(
            name = "{}.{}".format(name, stem),
            src = src,
            object = "{}.dcc/{}.pic.o".format(name, stem),
            header = "{}.dcc/{}.h".format(name, stem),
            hdrs = hdrs,
            deps = deps,
            backends = backends,
            defines = defines,
            copts = copts,
            namespace = namespace,
            config = config,
            testonly = kwargs.get("testonly", False),
            visibility = ["//visibility:private"],
        )

    # buildifier: disable=native-cc-library
    native.cc_library(
        name = name,
        srcs = ["{}.dcc/{}.pic.o".format(name, stem) for stem in stems],
        hdrs = ["{}.dcc/{}.h".format(name, stem) for stem in stems],
        strip_include_prefix = name + ".dcc",
        include_prefix = native.package_name() or None,
        linkstatic = True,
        deps = ["@dcc//:runtime"],
        **kwargs
    )
