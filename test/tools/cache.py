# RUN: %python %s

import os
import re
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

SOURCE = """#include "value.h"
#include <dotcompute/kernel.h>
[[dc::kernel]] void fill(dc::span<int> x) { x[dc::thread_id().x] = VALUE; }
"""
HIT, MISS = True, False


class Cache(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="dcc é ")
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        os.environ["DCC_CACHE_DIR"] = "cache"
        Path("k.cpp").write_text(SOURCE)
        Path("second").mkdir()
        Path("second/value.h").write_text("#define VALUE 11")

    def start(self, *flags: str, dcc: str = "dcc") -> subprocess.Popen[str]:
        command = [dcc, "run", "k.cpp", "-v", "-Ifirst", "-Isecond", "x=zeros:1", *flags]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def finish(self, process: subprocess.Popen[str]) -> tuple[int, bool]:
        output, self.said = process.communicate()
        self.assertEqual(process.returncode, 0, self.said)
        return int(re.findall(r"\d+", output)[-1]), "found in the cache" in self.said

    def launch(self, *flags: str, dcc: str = "dcc") -> tuple[int, bool]:
        return self.finish(self.start(*flags, dcc=dcc))

    def entries(self) -> list[Path]:
        return list(Path("cache").glob("llvmcache-*"))

    def test_a_hit_repeats_the_warnings_whatever_the_launch(self) -> None:
        self.assertEqual(self.launch(), (11, MISS))
        first = self.said
        self.assertIn("[DC006]", first)
        self.assertEqual(self.launch("--threads", "1"), (11, HIT))
        self.assertTrue(self.said.startswith(first))

    def test_the_key_has_sources_and_headers(self) -> None:
        self.launch()
        before = Path("second/value.h").stat()
        Path("second/value.h").write_text("#define VALUE 22")
        os.utime("second/value.h", ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.launch(), (22, MISS))
        Path("first").mkdir()
        Path("first/value.h").write_text("#define VALUE 33")
        self.assertEqual(self.launch(), (33, MISS))
        Path("value.h").write_text("#define VALUE 44")
        self.assertEqual(self.launch(), (44, MISS))
        Path("k.cpp").write_text(SOURCE.replace("= VALUE", "= VALUE + 1"))
        self.assertEqual([self.launch(), self.launch()], [(45, MISS), (45, HIT)])

    def test_the_key_has_options_and_settings(self) -> None:
        Path("second/value.h").write_text("#ifndef VALUE\n#define VALUE 11\n#endif")
        self.launch()
        self.assertEqual(self.launch("-D", "VALUE=5"), (5, MISS))
        for flags in ["-O1"], ["--cpu=x86-64"], ["--backend", "opencl"], ["--sanitize"]:
            self.assertEqual([self.launch(*flags), self.launch(*flags)], [(11, MISS), (11, HIT)])
        Path(".editorconfig").write_text("[*]\ndotnet_diagnostic.DC006.severity = none\n")
        self.assertEqual(self.launch(), (11, MISS))
        self.assertNotIn("DC006", self.said)
        Path("dcc.json").write_text('{"definitions": {"VALUE": 6}}')
        self.assertEqual(self.launch(), (6, MISS))

    def test_the_key_has_the_compiler(self) -> None:
        tools = Path(shutil.which("dcc") or "").resolve().parent
        for name in "dcc", "dcc-compiler":
            shutil.copy(tools / name, name)
        self.launch(dcc="./dcc")
        self.assertEqual(self.launch(dcc="./dcc"), (11, HIT))
        os.utime("dcc-compiler")
        self.assertEqual(self.launch(dcc="./dcc"), (11, MISS))

    def test_the_time_of_day_is_not_kept(self) -> None:
        Path("second/value.h").write_text("#define VALUE sizeof __TIME__")
        self.assertEqual([self.launch(), self.launch()], [(9, MISS), (9, MISS)])

    def test_a_hit_writes_every_output(self) -> None:
        command = ["dcc", "k.cpp", "-v", "-Isecond", "-o", "k.o", "--header", "k.h", "-MD"]
        outputs = [Path("k.o"), Path("k.h"), Path("k.d")]
        subprocess.run(command, capture_output=True, check=True)
        first = [path.read_bytes() for path in outputs]
        for path in outputs:
            path.unlink()
        said = subprocess.run(command, capture_output=True, check=True).stderr
        self.assertIn(b"found in the cache", said)
        self.assertEqual([path.read_bytes() for path in outputs], first)

    def test_a_damaged_entry_is_rebuilt(self) -> None:
        self.launch()
        (entry,) = self.entries()
        good = entry.read_bytes()
        middle = len(good) // 2
        for bad in (
            b"",
            good[:middle],
            good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1 :],
        ):
            entry.write_bytes(bad)
            self.assertEqual([self.launch(), self.launch()], [(11, MISS), (11, HIT)])

    def test_an_old_entry_is_rebuilt(self) -> None:
        self.launch()
        os.utime(self.entries()[0], (time.time() - 7200,) * 2)
        self.assertEqual(self.launch("--cache-timeout=3h"), (11, HIT))
        self.assertEqual(self.launch("--cache-timeout=3600"), (11, MISS))

    def test_the_least_recently_used_go(self) -> None:
        self.launch("-DA")
        room = f"--cache-size={self.entries()[0].stat().st_size * 5 // 2}"
        self.launch("-DB", room)
        self.launch("-DA", room)
        self.launch("-DC", room)
        self.assertEqual(len(self.entries()), 2)
        self.assertEqual([self.launch("-DA")[1], self.launch("-DB")[1]], [HIT, MISS])

    def test_it_can_be_off_or_unusable(self) -> None:
        self.assertEqual(self.launch("--no-cache"), (11, MISS))
        self.assertFalse(Path("cache").exists())
        self.assertEqual(self.launch("--cache-dir=k.cpp"), (11, MISS))
        self.assertEqual(Path("k.cpp").read_text(), SOURCE)

    def test_parallel_and_killed_compilers_do_no_harm(self) -> None:
        started = time.monotonic()
        self.launch("--no-cache")
        whole = time.monotonic() - started
        for step in range(8):
            process = self.start()
            time.sleep(whole * (0.5 + step / 12))
            process.kill()
            process.communicate()
            self.assertEqual(self.launch()[0], 11)
            shutil.rmtree("cache")
        processes = [self.start() for _ in range(6)]
        self.assertEqual([self.finish(process)[0] for process in processes], [11] * 6)
        self.assertEqual((self.launch(), len(self.entries())), ((11, HIT), 1))


if __name__ == "__main__":
    unittest.main()
