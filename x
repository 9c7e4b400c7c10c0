#!/usr/bin/env bash
# The one entry point for building and checking dcc. Each command first installs what it lacks.
set -euo pipefail

usage() {
  cat <<'END'
usage: ./x COMMAND

  setup              install the Debian packages and Bazel that the build needs
  build              build bazel-bin/tools/dcc, dcc-lsp, dcc-opt and dcc-run, and the runtime library
  demo               draw the Mandelbrot set with dcc, and time it beside a scalar loop
  test [PATH...]     run every test, or the given files, folders or Bazel targets
  bench [-k NAME]    time dcc beside ISPC, OpenCL's CPU drivers and OpenMP
  bench ring [cuda]  time ring kernels beside Boost's queue and a bare ping-pong, and stress them
  bench launch       time a small launch from C++ and from Python, and a cached dcc run
  bench languages    time the workloads from OpenCL C and CUDA C beside C++
  bench fusion       time three kernels in turn, and fused
  bench consistency  time the workloads under each consistency model
  bench accuracy     measure the error of each math function
  bench litmus       count weak results under each consistency model
  bench limits       measure compiling as kernels grow, and refusals past the limits
  fuzz [OPTION...]   compare dcc with the host's compiler on random kernels; see --help
  fuzz records       the same on short kernels over records of small integers, for the CPU
  fuzz parsers       fuzz the readers of modules, arrays, dcc.json and launch arguments
  pack DIR [FLAG]    make a folder that tests and times the CUDA backend on a machine with a GPU
  lint [FILE...]     run the formatters' checks and the linters; write compile_commands.json
  format             reformat every source file
  docs               regenerate docs/reference
  install PREFIX     install the tools, the runtime, the headers, the build rules and Python's package
  package [DIR [KIND]]  write a deb and a wheel, or the one KIND, to DIR (default: out)
END
}

BUILD_PACKAGES=(
  bazel-rules-cc bazel-skylib clang-22 libclang-22-dev libclang-cpp22-dev liblld-22-dev
  libmlir-22-dev libzstd-dev lld-22 llvm-22-dev llvm-22-tools mlir-22-tools
  libgtest-dev libgmock-dev nlohmann-json3-dev opencl-c-headers python3-numpy python3-pil zlib1g-dev
  glslang-tools libspirv-cross-c-shared-dev libvulkan-dev spirv-headers spirv-tools libeditorconfig-dev
  glslang-dev libboost-dev libclang-rt-22-dev python3-pip
)
INSTALL_PACKAGES=(libstdc++-12-dev-arm64-cross python3-dev)
TEST_PACKAGES=(cmake gdb git make ninja-build pkg-config python3-venv qemu-user strace)
LINT_PACKAGES=(clang-format-22 clang-tidy-22 git shellcheck)
BENCH_PACKAGES=(libomp-22-dev time)

# From conda-forge. ISPC and PoCL need different LLVMs, so each has a prefix of its own.
LINT_CONDA=(buildifier=8.5 ruff=0.16 mypy=2.3 python=3.11 numpy=2.2 pillow)
OPENCL_CONDA=(python=3.12 numpy pyopencl pocl-cpu=7.1 intel-opencl-rt)
POCL_CONDA=(pocl-cpu=7.1)
ISPC_CONDA=(ispc)
CUDA_CONDA=(cuda-nvcc-impl=13.0)
VULKAN_CONDA=(mesa-lavapipe=26.2 spirv-tools=2026)
TREE_SITTER_CONDA=(libtree-sitter=0.26.9)
DOTNET_CONDA=(dotnet-sdk=10.0)

# From PyPI, where the grammar's makers publish it.
CSHARP_GRAMMAR="tree-sitter-c-sharp==0.25.1 \
--hash=sha256:cadfcbc286e8f045e1a7dbea5c6797cd734f85c53d11345b0fff01f92a710649"

MICROMAMBA_URL=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-linux-64
MICROMAMBA_SHA256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3

BAZEL_VERSION=7.7.1
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/dcc-dev
PYTHON=/usr/bin/python3 # the one that sees Debian's numpy
TOOLS=(dcc dcc-lsp dcc-opt dcc-run)

say() { echo "x: $*" >&2; }
die() { say "$@" && exit 1; }
misuse() { say "$@" && usage >&2 && exit 2; }

# Dependencies

need_debian() {
  command -v dpkg-query >/dev/null || die "this is not Debian; it needs the equivalents of: $*"
  local package missing=() root=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing from Debian: ${missing[*]}"
  ((EUID == 0)) || root=(sudo)
  "${root[@]}" apt-get update -qq
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Sets CONDA to a client on PATH, or else to micromamba's own release.
need_conda_client() {
  CONDA=$(command -v micromamba || command -v mamba || command -v conda) && return
  CONDA=$CACHE/micromamba
  [[ ! -x $CONDA ]] || return 0
  need_debian ca-certificates curl
  say "downloading $MICROMAMBA_URL into $CACHE"
  curl --fail --location --silent --show-error --output "$SCRATCH/micromamba" "$MICROMAMBA_URL" ||
    die "cannot download micromamba: put it, mamba or conda on PATH"
  sha256sum --check --quiet <<<"$MICROMAMBA_SHA256  $SCRATCH/micromamba"
  install -D "$SCRATCH/micromamba" "$CONDA"
}

# need_conda NAME SPEC...: makes $CACHE/NAME a prefix that holds exactly those packages.
need_conda() {
  local prefix=$CACHE/$1
  shift
  [[ $(cat "$prefix/.complete" 2>/dev/null) != "$*" ]] || return 0
  need_conda_client
  say "installing from conda-forge into $prefix: $*"
  rm -rf "$prefix"
  "$CONDA" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@" >&2
  echo "$*" >"$prefix/.complete"
}

# need_wheel NAME REQUIREMENT: makes $CACHE/NAME a folder that holds that wheel's files.
need_wheel() {
  local folder=$CACHE/$1
  [[ $(cat "$folder/.complete" 2>/dev/null) != "$2" ]] || return 0
  say "installing from PyPI into $folder: ${2%% *}"
  rm -rf "$folder"
  echo "$2" >"$SCRATCH/requirements"
  "$PYTHON" -m pip install --quiet --no-deps --only-binary=:all: --root-user-action=ignore \
    --target "$folder" --requirement "$SCRATCH/requirements" >&2
  echo "$2" >"$folder/.complete"
}

# Sets BAZEL to the command that starts Bazel 7.
need_bazel() {
  BAZEL=(bazel)
  [[ $(bazel --version 2>/dev/null) != "bazel 7."* ]] || return 0
  need_conda bazel "bazel=$BAZEL_VERSION"
  # The package's `bazel` is a script that splits arguments at spaces. Bazel's helper programs
  # find their libraries only from the output root that this script would give them.
  BAZEL=(env "JAVA_HOME=$CACHE/bazel/lib/jvm" "$CACHE/bazel/bin/bazel-real"
    "--output_user_root=$CACHE/bazel/share/bazel")
}

# Debian's lavapipe ends long loops early, and its SPIR-V validator is too lenient.
need_vulkan() {
  need_debian libvulkan1 vulkan-validationlayers
  need_conda vulkan "${VULKAN_CONDA[@]}"
  export VK_ICD_FILENAMES=$CACHE/vulkan/share/vulkan/icd.d/lvp_icd.x86_64.json
  export DCC_SPIRV_VAL=$CACHE/vulkan/bin/spirv-val
}

# Exports CUDA_HOME: the first whole toolkit in the places where dcc looks, or else conda-forge's.
need_cuda() {
  local root ptxas
  need_debian g++ # nvcc's preprocessor
  ptxas=$(command -v ptxas) && ptxas=$(realpath "$ptxas")
  for root in "${CUDA_HOME-}" "${CUDA_PATH-}" "${ptxas%/bin/ptxas}" /usr/local/cuda; do
    if [[ -x $root/bin/ptxas && -x $root/bin/nvcc && -f $root/nvvm/libdevice/libdevice.10.bc ]]; then
      export CUDA_HOME=$root
      return
    fi
  done
  need_conda cuda "${CUDA_CONDA[@]}"
  export CUDA_HOME=$CACHE/cuda
}

# Exports OCL_ICD_VENDORS, for a PoCL that takes SPIR-V. Debian's tests the way through OpenCL C.
need_opencl() {
  need_debian ocl-icd-libopencl1 pocl-opencl-icd
  need_conda pocl "${POCL_CONDA[@]}"
  export OCL_ICD_VENDORS=$CACHE/pocl/etc/OpenCL/vendors
}

# The C# compiler is the reference for C# kernels, and builds the test of their launchers.
need_dotnet() {
  need_conda dotnet "${DOTNET_CONDA[@]}"
  export DCC_DOTNET=$CACHE/dotnet/lib/dotnet/dotnet
}

need_linters() {
  need_debian "${LINT_PACKAGES[@]}"
  need_conda lint "${LINT_CONDA[@]}"
  LINTERS=$CACHE/lint/bin
}

# Building and running

x_setup() {
  need_debian "${BUILD_PACKAGES[@]}" "${INSTALL_PACKAGES[@]}"
  need_conda tree-sitter "${TREE_SITTER_CONDA[@]}"
  need_wheel csharp-grammar "$CSHARP_GRAMMAR"
  need_bazel
  # For a checkout that is about to go: leaves no server and no build tree behind.
  [[ ! ${DCC_BUILD_ONCE-} ]] || BAZEL+=(--batch "--output_base=$SCRATCH/bazel")
}

x_build() {
  x_setup
  "${BAZEL[@]}" build "${TOOLS[@]/#///tools:}" //runtime/api:libdcc-runtime.so
}

x_demo() {
  x_setup
  "${BAZEL[@]}" build //tools:dcc //examples/mandelbrot:libscalar.so
  "$PYTHON" examples/mandelbrot/demo.py --dcc bazel-bin/tools/dcc \
    --scalar bazel-bin/examples/mandelbrot/libscalar.so --output out/mandelbrot.png
}

# The argument is the backend.
bench_rings() {
  x_build
  "${BAZEL[@]}" build //test/bench:ring //test/ring:stress
  bazel-bin/tools/dcc test/bench/echo.cpp --backends="$1" -o "$SCRATCH/echo.dcm"
  bazel-bin/tools/dcc test/ring/Inputs/stress.cpp --backends="$1" -o "$SCRATCH/stress.dcm"
  bazel-bin/test/bench/ring "$SCRATCH/echo.dcm" "$1"
  local kernel
  for kernel in sequential parallel; do
    printf 'stress, %s: ' "$kernel"
    bazel-bin/test/ring/stress "$SCRATCH/stress.dcm" "$kernel" 100000000 1 "$1"
  done
}

bench_launches() {
  build_prefix
  "${BAZEL[@]}" build //test/bench:launch //test/cuda/driver:libcuda.so.1
  PYTHONPATH=$PREFIX/lib/python3/dist-packages "$PYTHON" test/bench/launch.py \
    bazel-bin/test/bench/launch bazel-bin/test/cuda/driver "$PREFIX/bin/dcc"
}

# Runs a script of the tests with a device for each backend. CUDA's is the stand-in, unless the
# machine has a driver.
on_every_backend() {
  need_cuda
  need_vulkan
  need_opencl
  need_debian time
  x_build
  "${BAZEL[@]}" build //test/cuda/driver:libcuda.so.1
  if [[ $(bazel-bin/tools/dcc devices) == *"cuda: none"* ]]; then
    say "there is no GPU, so cuda is the stand-in driver"
    local -x LD_LIBRARY_PATH=$ROOT/bazel-bin/test/cuda/driver
  fi
  PYTHONPATH=test/execution "$PYTHON" "$@"
}

x_fuzz() {
  case ${1-} in
  records) on_every_backend test/fuzz/records.py "${@:2}" ;;
  parsers)
    x_setup
    "${BAZEL[@]}" build //test/parsers:fuzzer
    "$PYTHON" test/parsers/fuzz_parsers.py bazel-bin/test/parsers/fuzzer "${@:2}"
    ;;
  *) on_every_backend test/fuzz/fuzz.py "$@" ;;
  esac
}

x_bench() {
  case ${1-} in
  launch) bench_launches ;;
  ring) bench_rings "${2-cpu}" ;;
  accuracy | consistency | fusion | languages | limits | litmus) on_every_backend "test/bench/$1.py" bazel-bin/tools/dcc "${@:2}" ;;
  *) bench_workloads "$@" ;;
  esac
}

bench_workloads() {
  need_debian "${BENCH_PACKAGES[@]}"
  [[ ${DCC_OPENCL_PREFIX-} ]] || need_conda opencl "${OPENCL_CONDA[@]}"
  [[ ${DCC_ISPC_PREFIX-} ]] || need_conda ispc "${ISPC_CONDA[@]}"
  x_build
  PYTHONPATH=test/execution "${DCC_OPENCL_PREFIX:-$CACHE/opencl}/bin/python" test/bench/bench.py \
    --ispc "${DCC_ISPC_PREFIX:-$CACHE/ispc}/bin/ispc" "$@"
}

x_pack() {
  (($#)) || misuse "pack takes a folder"
  local folder
  folder=$(from_caller -- "$1")
  need_cuda
  x_build
  PYTHONPATH=test/execution "$PYTHON" test/gpu/pack.py --nvcc "$CUDA_HOME/bin/nvcc" "$folder" "${@:2}"
}

build_prefix() {
  x_setup
  "${BAZEL[@]}" build //tools/package:prefix
  PREFIX=$ROOT/bazel-bin/tools/package/prefix
}

x_install() {
  (($# == 1)) || misuse "install takes one prefix"
  local destination
  destination=$(from_caller -- "$1")
  build_prefix
  "$PYTHON" tools/package/packages.py install "$PREFIX" "$destination"
}

x_package() {
  [[ $# -le 2 && ${2-deb} =~ ^(deb|wheel)$ ]] || misuse "package takes a folder, and deb or wheel"
  local folder kind
  folder=$(from_caller -- "${1-$ROOT/out}")
  build_prefix
  for kind in ${2-deb wheel}; do
    "$PYTHON" tools/package/packages.py "$kind" "$PREFIX" "$folder"
  done
}

# Resolves a path that the user typed, before this script changed directory.
from_caller() { (cd "$CALLER" && realpath --canonicalize-missing --no-symlinks "$@"); }

# Tests

# Prints the Bazel tests that a target, or a file or folder that they read, stands for.
tests_of() {
  [[ $1 != //* ]] || { echo "$1" && return; }
  local path files
  path=$(from_caller --relative-to="$ROOT" -- "$1")
  [[ -e $path ]] || die "there is no file or folder '$1'"
  files=$(find "$path" -type f -printf '"%p" ')
  "${BAZEL[@]}" query --keep_going "kind(_test, rdeps(//test/..., set($files), 1))" 2>/dev/null |
    grep . || true
}

x_test() {
  x_setup
  need_cuda
  need_vulkan
  need_opencl
  need_debian "${TEST_PACKAGES[@]}"
  DCC_BAZEL=$(printf '%q ' "${BAZEL[@]}")
  export DCC_BAZEL
  need_dotnet
  local targets=() path found status=0
  for path; do
    found=$(tests_of "$path")
    [[ $found ]] || die "no test reads '$path'"
    mapfile -t -O "${#targets[@]}" targets <<<"$found"
  done
  "${BAZEL[@]}" test --keep_going --test_summary=terse --build_event_json_file="$SCRATCH/events" \
    "${targets[@]:-//...}" || status=$?
  # It runs Bazel on a workspace of its own, and so is no Bazel test.
  local outcome=()
  if (($# == 0)); then
    test/package/from_clone.sh && outcome=(0) || outcome=($?)
    [[ ${outcome[0]} =~ ^(0|77)$ ]] || status=1
  fi
  "$PYTHON" tools/bazel/count_tests.py "$SCRATCH/events" "${outcome[@]}"
  return "$status"
}

# Docs

# Writes a page under the folder $1 for each package that defines a dialect or passes.
write_reference() {
  local labels label package page
  labels=$("${BAZEL[@]}" query 'filter(":(dialect|passes)\.md$", kind("generated file", //...:*))')
  mapfile -t labels <<<"$labels"
  "${BAZEL[@]}" build "${labels[@]}"
  mkdir "$1"
  for label in "${labels[@]#//}"; do
    package=${label%:*}
    page=$1/${package//\//-}.md
    [[ -e $page ]] || echo "<!-- Generated from $package/*.td by ./x docs. -->" >"$page"
    [[ $label != *:passes.md ]] || printf '\n# Passes in %s\n' "$package" >>"$page"
    grep -Ev '^(<!-- Autogenerated|\[TOC\])' "bazel-bin/${label/://}" >>"$page"
  done
}

x_docs() {
  x_setup
  write_reference "$SCRATCH/reference"
  rm -rf docs/reference
  mkdir -p docs
  mv "$SCRATCH/reference" docs/
}

check_reference() {
  write_reference "$SCRATCH/reference"
  diff -ru docs/reference "$SCRATCH/reference" || die "docs/reference is stale: run ./x docs"
}

# Formatting and lint

CPP='\.(c|cpp|cu|h|hpp)$'
STARLARK='(^|/)WORKSPACE$|\.(bazel|bzl|BUILD)$'
SHELL_SCRIPTS='^x$|^\.ci/run$|\.sh$'

# Sets FILES to the given files, or to every file that git does not ignore.
choose_files() {
  local file
  FILES=()
  for file; do
    FILES+=("$(from_caller --relative-to="$ROOT" -- "$file")")
    [[ -f ${FILES[-1]} ]] || die "there is no file '$file'"
  done
  (($# == 0)) || return 0
  git ls-files -z --cached --others --exclude-standard >"$SCRATCH/files"
  while IFS= read -rd '' file; do
    [[ ! -f $file ]] || FILES+=("$file")
  done <"$SCRATCH/files"
}

# on PATTERN COMMAND...: runs the command on the FILES that match, if any do.
on() {
  local pattern=$1 file matching=()
  shift
  for file in "${FILES[@]}"; do
    [[ ! $file =~ $pattern ]] || matching+=("$file")
  done
  ((${#matching[@]} == 0)) || "$@" "${matching[@]}"
}

tidy() {
  "${BAZEL[@]}" build --show_result=0 //tools/bazel:{clang,mlir,libtidy_scope.so}
  # This output group holds the generated headers, and compiles nothing. It comes last, since Bazel
  # links only the repositories of its latest build into the execution root.
  "${BAZEL[@]}" build --output_groups=compilation_prerequisites_INTERNAL_ --show_result=0 //...
  "${BAZEL[@]}" aquery --output=jsonproto --noinclude_artifacts 'mnemonic(CppCompile, //...)' \
    >"$SCRATCH/actions"
  "$PYTHON" tools/bazel/compile_commands.py "$SCRATCH/actions" \
    "$("${BAZEL[@]}" info execution_root)" "$@" |
    "$PYTHON" tools/bazel/tidy.py "$CACHE/tidy" bazel-bin/tools/bazel/libtidy_scope.so
}

# Runs one check, and goes on if it fails. The subshell keeps `set -e` in force inside it.
check() {
  local name=$1 status
  shift
  say "lint: $name"
  set +e
  (set -e && "$@")
  status=$?
  set -e
  ((status == 0)) || FAILED+=("$name")
}

x_lint() {
  x_setup
  need_linters
  choose_files "$@"
  FAILED=()
  check clang-format on "$CPP" clang-format-22 --dry-run --Werror
  # Debian has no rules_shell, and its rules_cc is too old for the other two.
  check buildifier on "$STARLARK" "$LINTERS/buildifier" -mode=check -lint=warn \
    -warnings=-native-sh-binary,-native-sh-test,-native-cc-common,-native-cc-info
  check ruff-format on '\.py$' "$LINTERS/ruff" format --quiet --diff
  check ruff on '\.py$' "$LINTERS/ruff" check --quiet
  check mypy on '\.py$' "$LINTERS/mypy" --cache-dir "$CACHE/mypy" --no-error-summary
  check shellcheck on "$SHELL_SCRIPTS" shellcheck
  (($#)) || check docs check_reference
  check clang-tidy on '\.cpp$' tidy
  ((${#FAILED[@]} == 0)) || die "lint failed: ${FAILED[*]}"
}

x_format() {
  need_linters
  choose_files "$@"
  on "$CPP" clang-format-22 -i
  on "$STARLARK" "$LINTERS/buildifier"
  on '\.py$' "$LINTERS/ruff" check --quiet --select=I --fix
  on '\.py$' "$LINTERS/ruff" format --quiet
}

CALLER=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")"
ROOT=$PWD
SCRATCH=$(mktemp -d)
trap 'chmod -R u+w "$SCRATCH" && rm -rf "$SCRATCH"' EXIT
export PYTHONDONTWRITEBYTECODE=1 RUFF_NO_CACHE=true

case ${1-} in
help | -h | --help) usage ;;
test | bench | fuzz | pack | lint | format | install | package) "x_$1" "${@:2}" ;;
setup | build | demo | docs)
  (($# == 1)) || misuse "$1 takes no arguments"
  "x_$1"
  ;;
"") misuse "no command given" ;;
*) misuse "unknown command '$1'" ;;
esac
