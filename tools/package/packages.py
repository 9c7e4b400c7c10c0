"""Installs a built prefix, or makes a .deb and a wheel of it.

usage: packages.py install PREFIX DESTINATION
       packages.py deb|wheel PREFIX FOLDER      prints the file that it wrote
"""

import base64
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

SUMMARY = "A compiler for compute kernels, for CPUs, CUDA, OpenCL and Vulkan"
PYTHON_PACKAGES = Path("lib/python3/dist-packages")
# The libraries that the programs link to, and then the headers that kernels include.
DEPENDS = (
    "libc6 (>= 2.36), libstdc++6 (>= 12), libclang-cpp22, libllvm22, libmlir-22, libeditorconfig0, "
    "libzstd1, zlib1g, libclang-common-22-dev, libstdc++-12-dev"
)
WHEEL_TAG = "cp311-abi3-linux_x86_64"


def list_files(prefix: Path) -> list[Path]:
    return sorted(path.relative_to(prefix) for path in prefix.rglob("*") if path.is_file())


def mode_of(path: Path) -> int:
    return 0o755 if path.parts[0] == "bin" else 0o644


def read_version(prefix: Path) -> str:
    return (prefix / "lib/pkgconfig/dcc.pc").read_text().partition("Version:")[2].split()[0]


def install(prefix: Path, destination: Path) -> Path:
    for path in list_files(prefix):
        target = destination / path
        target.parent.mkdir(parents=True, exist_ok=True)
        # A program that is running keeps the file that it has.
        target.unlink(missing_ok=True)
        shutil.copyfile(prefix / path, target)
        target.chmod(mode_of(path))
    return destination


def deb(prefix: Path, folder: Path) -> Path:
    version = read_version(prefix)
    output = folder / f"dcc_{version}_amd64.deb"
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root")
        install(prefix, root / "usr")
        (root / "DEBIAN").mkdir()
        for each in [root, *filter(Path.is_dir, root.rglob("*"))]:
            each.chmod(0o755)
        fields = {
            "Package": "dcc",
            "Version": version,
            "Architecture": "amd64",
            "Section": "devel",
            "Priority": "optional",
            "Maintainer": "The dcc project",
            "Depends": DEPENDS,
            "Suggests": "python3-numpy, libmlir-22-dev",
            "Description": SUMMARY,
        }
        (root / "DEBIAN/control").write_text("".join(f"{k}: {v}\n" for k, v in fields.items()))
        command = ["dpkg-deb", "--root-owner-group", "-Zgzip", "--build", str(root), str(output)]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return output


def wheel(prefix: Path, folder: Path) -> Path:
    """pip lays the prefix out below its own, so an environment serves CMake and Bazel too."""
    version = read_version(prefix)
    name = f"dcc-{version}"
    members = {}
    for path in list_files(prefix):
        is_python = path.is_relative_to(PYTHON_PACKAGES)
        place = path.relative_to(PYTHON_PACKAGES) if is_python else f"{name}.data/data/{path}"
        members[str(place)] = ((prefix / path).read_bytes(), mode_of(path))
    metadata = {
        "METADATA": f"Metadata-Version: 2.1\nName: dcc\nVersion: {version}\nSummary: {SUMMARY}\n"
        "License: Apache-2.0\nRequires-Python: >=3.11\nRequires-Dist: numpy\n",
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: dcc\nRoot-Is-Purelib: false\nTag: {WHEEL_TAG}\n",
    }
    members |= {
        f"{name}.dist-info/{file}": (text.encode(), 0o644) for file, text in metadata.items()
    }
    record = f"{name}.dist-info/RECORD,,\n"
    for place, (content, _) in members.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        record += f"{place},sha256={digest},{len(content)}\n"
    members[f"{name}.dist-info/RECORD"] = (record.encode(), 0o644)

    output = folder / f"{name}-{WHEEL_TAG}.whl"
    with zipfile.ZipFile(output, "w") as archive:
        for place, (content, mode) in members.items():
            member = zipfile.ZipInfo(place)
            member.external_attr = (0o100000 | mode) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return output


def build_wheel(wheel_directory: str, *_: object, **__: object) -> str:
    """What `pip install` calls in a checkout (PEP 517)."""
    # pip's own search path would hide the system's packages from the Python that ./x runs.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
    command = ["./x", "package", wheel_directory, "wheel"]
    subprocess.run(command, env=environment | {"DCC_BUILD_ONCE": "1"}, check=True)
    return next(Path(wheel_directory).glob("dcc-*.whl")).name


def main() -> int:
    command, prefix, place = sys.argv[1:]
    try:
        Path(place).mkdir(parents=True, exist_ok=True)
        print({"install": install, "deb": deb, "wheel": wheel}[command](Path(prefix), Path(place)))
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"x: {command} failed: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
