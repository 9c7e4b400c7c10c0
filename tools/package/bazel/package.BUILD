# The package of repository.bzl and defs.bzl.
