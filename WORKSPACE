workspace(name = "dcc")

load("//third_party:installed.bzl", "installed_repository")

# Nothing is downloaded: every repository is a package that ./x installs.

local_repository(
    name = "rules_cc",
    path = "/usr/share/bazel/rules/cc",
)

local_repository(
    name = "bazel_skylib",
    path = "/usr/share/bazel/tools/skylib",
)

# Bazel's own tools load rules_python, which Debian does not package.
local_repository(
    name = "rules_python",
    path = "third_party/rules_python",
)

new_local_repository(
    name = "llvm",
    build_file = "//third_party:llvm.BUILD",
    path = "/usr/lib/llvm-22",
)

installed_repository(
    name = "tree_sitter",
    build_file = "//third_party:tree_sitter.BUILD",
    folder = "tree-sitter",
)

installed_repository(
    name = "csharp_grammar",
    build_file = "//third_party:csharp_grammar.BUILD",
    folder = "csharp-grammar",
)
