#!/usr/bin/env bash
# Installs the last commit from a clone, with ./x and with pip, and then runs the README's example
# with the clone gone. Exits with 77 if it is skipped.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
root=$PWD
if [[ ! -e .git ]]; then
  echo "skipped the installation from a clone: this is no git checkout"
  exit 77
fi
scratch=$(mktemp -d)
trap 'status=$?; ((status == 0)) || cat "$scratch/log"; rm -rf "$scratch"' EXIT
echo "installing from a clone"
(
  cd "$scratch"
  git clone --quiet "file://$root" clone
  DCC_BUILD_ONCE=1 clone/x install "a prefix"
  rm -rf clone
  /usr/bin/python3 -m venv --system-site-packages venv
  venv/bin/pip install --no-index "git+file://$root"
  for tools in "a prefix/bin" venv/bin; do
    "$root/test/package/Inputs/readme.sh" "$root/README.md" "$tools"
  done
  venv/bin/python -c 'import dcc, sys; assert list(dcc.compile(sys.argv[1])) == ["saxpy"]' \
    "$root/examples/saxpy/saxpy.cpp"
) >"$scratch/log" 2>&1
