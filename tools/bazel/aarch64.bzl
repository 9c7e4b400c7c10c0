"""Builds a target for AArch64 Linux, with Clang and Debian's packages for cross-compiling."""

load("@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "tool_path")

_COMPILING = ["c++-compile"]
_LINKING = ["c++-link-dynamic-library", "c++-link-executable"]

def _flags(actions, flags):
    return flag_set(actions = actions, flag_groups = [flag_group(flags = flags)])

def _configure(ctx):
    tools = {"ar": "llvm-ar", "cpp": "clang-cpp", "gcc": "clang++", "ld": "ld.lld", "nm": "llvm-nm", "objdump": "llvm-objdump", "strip": "llvm-strip"}
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = "aarch64",
        target_system_name = "aarch64-linux-gnu",
        target_cpu = "aarch64",
        target_libc = "glibc",
        compiler = "clang",
        cxx_builtin_include_directories = ["/usr"],
        tool_paths = [tool_path(name = name, path = "/usr/lib/llvm-22/bin/" + tool) for name, tool in tools.items()],
        features = [
            feature(name = "supports_pic", enabled = True),
            feature(name = "supports_start_end_lib", enabled = True),
            feature(name = "flags", enabled = True, flag_sets = [
                _flags(_COMPILING + _LINKING, ["--target=aarch64-linux-gnu"]),
                _flags(_COMPILING, ["-std=c++20", "-O2", "-DNDEBUG"]),
                _flags(_LINKING, ["-fuse-ld=lld"]),
            ]),
        ],
    )

aarch64_toolchain_config = rule(implementation = _configure, provides = [CcToolchainConfigInfo])

_PLATFORMS = "//command_line_option:platforms"
_TOOLCHAINS = "//command_line_option:extra_toolchains"

def _retarget(_settings, _attr):
    return {_PLATFORMS: ["//tools/bazel:aarch64"], _TOOLCHAINS: ["//tools/bazel:aarch64_toolchain"]}

_to_aarch64 = transition(implementation = _retarget, inputs = [], outputs = [_PLATFORMS, _TOOLCHAINS])

def _forward(ctx):
    return [DefaultInfo(files = depset(ctx.files.target))]

for_aarch64 = rule(
    implementation = _forward,
    attrs = {"target": attr.label(cfg = _to_aarch64, mandatory = True)},
)
