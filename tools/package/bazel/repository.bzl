"""Gathers an installed dcc, with everything that it reads, into a Bazel repository."""

_CLANG = "/usr/lib/llvm-22/lib/clang/22"
_PLATFORM = "x86_64-linux-gnu"

# What a kernel's image may link to.
_IMAGE_LIBRARIES = ["libc.so.6", "libgcc_s.so.1", "libm.so.6", "libmvec.so.1"]

# These go with the executor's dynamic loader, so they cannot be inputs.
_GLIBC = ["libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "librt.so.1"]

def _run(ctx, *command):
    done = ctx.execute(command)
    if done.return_code != 0:
        fail("{} failed: {}".format(command[0], done.stderr))
    return done.stdout.splitlines()

def _add_libraries(ctx, program):
    for line in _run(ctx, "ldd", program):
        name, arrow, place = line.strip().partition(" => ")
        if place == "not found":
            fail("dcc needs {}, which is not installed".format(name))
        if arrow and name not in _GLIBC:
            ctx.symlink(place.rpartition(" (")[0], "libraries/" + name)

def _add_sysroot(ctx):
    """Only the headers of the C and C++ libraries, so that other packages change no action."""
    gcc = ctx.path("/usr/lib/gcc/" + _PLATFORM)
    versions = [int(each.basename) for each in gcc.readdir() if each.basename.isdigit() and ctx.path("/usr/include/c++/" + each.basename).exists]
    if not versions:
        fail("dcc needs the headers of libstdc++")
    version = max(versions)
    paths = ["/usr/include/c++/{}".format(version), "/usr/include/{}/c++/{}".format(_PLATFORM, version), "{}/{}/crtbegin.o".format(gcc, version)]
    paths += ["/usr/lib/{}/{}".format(_PLATFORM, name) for name in _IMAGE_LIBRARIES]
    paths += [path for path in _run(ctx, "dpkg-query", "--listfiles", "libc6-dev:amd64", "linux-libc-dev") if path.startswith("/usr/include/") and path.endswith(".h")]
    for path in paths:
        ctx.symlink(path, "sysroot" + path)

def _dcc_repository(ctx):
    rules = ctx.path(Label("//:repository.bzl")).realpath.dirname
    prefix = rules.dirname.dirname.dirname
    for path in ["bin/dcc-compiler", "include/dotcompute", "lib/libdcc-runtime.so"]:
        ctx.symlink(prefix.get_child(*path.split("/")), path)
    _add_libraries(ctx, prefix.get_child("bin", "dcc-compiler"))
    _add_sysroot(ctx)
    ctx.symlink(_CLANG + "/include", "clang/include")
    if ctx.attr.cuda_path:
        for part in ["bin/ptxas", "nvvm/libdevice/libdevice.10.bc"]:
            ctx.symlink(ctx.attr.cuda_path + "/" + part, "cuda/" + part)
    ctx.symlink(rules.get_child("BUILD.in"), "BUILD.bazel")

dcc_repository = repository_rule(
    implementation = _dcc_repository,
    doc = "Name it `dcc`. It has the compiler for `dc_kernel_library`, and `@dcc//:runtime`.",
    attrs = {"cuda_path": attr.string(doc = "A CUDA toolkit, for libdevice's math and for cubins.")},
    local = True,
)
