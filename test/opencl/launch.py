# RUN: dcc %S/Inputs/kernels.cpp --backends=opencl -o %t.dcm
# RUN: env PYTHONPATH=%root/test/tools/Inputs %python %s %t.dcm
"""The OpenCL driver as a user meets it, on a PoCL that takes SPIR-V and on one that does not."""

import os
import subprocess
import zlib
from pathlib import Path

import numpy as np

from harness import MODULE, ToolTest, main

SOURCE_ONLY = os.environ | {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd"}
DRIVERS = {"SPIR-V": dict(os.environ), "OpenCL C": SOURCE_ONLY}
KERNELS = Path(__file__).absolute().parent / "Inputs" / "kernels.cpp"


def edit_module(old: bytes, new: bytes) -> Path:
    data = MODULE.read_bytes()
    rest = data[16:].replace(old, new.ljust(len(old)))
    path = Path("edited.dcm")
    path.write_bytes(data[:12] + zlib.crc32(rest).to_bytes(4, "little") + rest)
    return path


class Launch(ToolTest):
    def test_each_driver_gets_its_kind_of_code(self) -> None:
        for kind, env in DRIVERS.items():
            listing = subprocess.check_output(["dcc", "devices"], text=True, env=env)
            self.assertRegex(listing, f"opencl 0: .*takes {kind}")

    def test_a_driver_with_its_own_clang_runs_inside_dcc(self) -> None:
        line = "--backend opencl --kernel checked --block 4 out=zeros:4 limit=4"
        printed = subprocess.check_output(["dcc", "run", KERNELS, *line.split()], env=SOURCE_ONLY)
        self.assertIn(b"[0, 1, 2, 3]", printed)

    def test_an_assertion_faults_the_launch(self) -> None:
        line = "--backend opencl --kernel checked --block 4 out=zeros:4"
        for env in DRIVERS.values():
            self.refused(f"{line} limit=3", 1, "faulted: assertion failed: i < limit", env=env)
            self.refused(f"{line} limit=-1", 1, "assertion failed: limit >= 0", env=env)

    def test_printf(self) -> None:
        line = "--backend opencl --kernel greet --threads 1 choice=2 big=-5000000000 real=1.5"
        for env in DRIVERS.values():
            self.assertEqual(self.output(line, env=env), "two -5000000000 1.50 ff%\n")

    def test_sizes_may_be_zero(self) -> None:
        line = "--backend opencl --kernel measure --threads 1 --block 1 out=zeros:2"
        for shared, other in (0, 0), (22, 3):
            out = self.result(f"{line} other=zeros:{other} --shared-bytes {shared}", "out")
            self.assertEqual(list(out), [shared // 4, other])

    def test_each_thread_keeps_its_own_pointer(self) -> None:
        spans = "x=zeros:256 y=zeros:256 z=zeros:1"
        x = self.result(f"--backend opencl --kernel keeps_pointer --threads 128 {spans} p=6", "x")
        self.assertEqual(list(x), [0, 2**32 - 1, 0, 0] * 64)

    def test_each_thread_keeps_its_own_result(self) -> None:
        out = self.result("--backend opencl --kernel keeps_result --block 6 out=zeros:6 p=1", "out")
        self.assertEqual(list(out), [401, 401, 1302, 4003, 12104, 401])

    def test_each_thread_keeps_its_own_array(self) -> None:
        out = self.result("--backend opencl --kernel keeps_array out=zeros:16 rounds=3", "out")
        self.assertEqual(list(out), [3 ^ 12 if t % 6 == 1 else 3 for t in range(16)])

    def test_each_thread_keeps_its_own_loop_counter(self) -> None:
        t = np.arange(128)
        rotated = t // 32 * 32 + (t + t // 32 + 1) % 32
        out = self.result("--backend opencl --kernel rounds out=zeros:128", "out")
        self.assertEqual(list(out), list(rotated[t ^ 7][t ^ 32]))

    def test_a_large_table(self) -> None:
        np.save("x.npy", np.array([65535], np.uint32))
        self.assertEqual(self.result("--backend opencl --kernel square x=x.npy", "x"), 65535**2)

    def test_limits_are_refused(self) -> None:
        line = "--backend opencl --kernel measure out=zeros:2 other=@out"
        self.refused(
            f"{line} --shared-bytes 2000000000", 1, "bytes of shared memory, but the limit"
        )
        small = os.environ | {"POCL_MAX_WORK_GROUP_SIZE": "64"}
        self.refused(f"{line} --shared-bytes 4 --block 65", 1, "limit is 64 threads", env=small)

    def test_a_failed_build_shows_its_log(self) -> None:
        module = edit_module(b"out[1] = other_size", b"out[1] = unheard")
        line = "--backend opencl --kernel measure out=zeros:2 other=@out --shared-bytes 4"
        self.refused(line, 1, "cannot build kernel", "unheard", module=module, env=SOURCE_ONLY)

    def test_devices(self) -> None:
        line = "--backend opencl --kernel checked --block 4 out=zeros:4 limit=4"
        two = SOURCE_ONLY | {"POCL_DEVICES": "pthread pthread"}
        self.assertIn("[0, 1, 2, 3]", self.output(f"{line} --device 1", env=two))
        self.refused(f"{line} --device 2", 1, "there is no opencl device 2", env=two)
        none = os.environ | {"OCL_ICD_VENDORS": str(Path.cwd())}
        self.refused(line, 1, "no OpenCL driver has a device", env=none)


if __name__ == "__main__":
    main()
