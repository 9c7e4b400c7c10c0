workspace(name = "dcc")

# Nothing is downloaded: every repository is a Debian package that ./x installs.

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
