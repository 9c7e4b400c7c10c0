"""The macro that turns lit files into Bazel tests."""

# Keep in step with `config.suffixes` in test/lit.cfg.py.
_SUFFIXES = ["cpp", "mlir", "py", "test"]

def lit_tests(name, tools = [], data = [], srcs = None, exclude = [], size = "small", **kwargs):
    """Makes one test of each lit file in and below this package, named `<file>.test`.

    Files under a folder called `Inputs` are not tests: every test of the package can read them.

    Args:
      name: The test suite that holds them all.
      tools: The binaries that the RUN lines call by name, such as `//tools:dcc-opt`. LLVM's own
        (FileCheck, not, split-file, clang) are always there.
      data: Other files that the tests read. `%root` is the top of the workspace.
      srcs: The lit files, when they are not all that the package has.
      exclude: Patterns of files that are not lit tests.
      size: The Bazel size of each test.
      **kwargs: Passed to each test.
    """
    if srcs == None:
        srcs = native.glob(
            ["**/*." + suffix for suffix in _SUFFIXES],
            exclude = exclude + ["**/Inputs/**"],
            allow_empty = True,
        )
    inputs = native.glob(["**/Inputs/**"], allow_empty = True)
    for src in srcs:
        native.sh_test(
            name = src + ".test",
            size = size,
            srcs = ["@llvm//:bin/lit"],
            args = ["--verbose", "--workers=1", "--skip-test-time-recording", "$(rootpath {})".format(src)],
            data = [src, "//test:lit.cfg.py"] + inputs + tools + data,
            env = {"DCC_LIT_TOOLS": " ".join(["$(rootpath {})".format(tool) for tool in tools])},
            **kwargs
        )
    native.test_suite(name = name, tests = [src + ".test" for src in srcs])
