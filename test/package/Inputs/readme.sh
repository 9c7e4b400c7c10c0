#!/usr/bin/env bash
# usage: readme.sh README.md BIN
#
# Runs the README's example with the tools in BIN, in a new folder, and checks its result.
set -euo pipefail
readme=$(<"$1")
tools=$(realpath "$2")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
mkdir -p examples/saxpy bazel-bin
ln -s "$tools" bazel-bin/tools
export DCC_CACHE_DIR=$folder/cache

# Prints the first block of a language under the heading.
block() {
  awk -v fence='```' -v language="$1" '/^## Example/ { seen = 1 } inside && $0 == fence { exit }
    inside; seen && $0 == fence language { inside = 1 }' <<<"$readme"
}

block cpp >examples/saxpy/saxpy.cpp
bash -euc "$(block sh)"
/usr/bin/python3 -c 'import numpy; assert list(numpy.load("out/y.npy")) == list(range(0, 16, 2))'
