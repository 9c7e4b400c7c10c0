# RUN: dcc %S/Inputs/kernels.cpp -O1 -o %t.dcm
# RUN: env PYTHONPATH=%S/Inputs %python %s %t.dcm
"""Reads and rewrites a module as docs/modules.md specifies it."""

import json
import struct
import zlib
from pathlib import Path

from harness import MODULE, ToolTest, main

LINE = "--kernel number data=zeros:2"
EDITED = Path("edited.dcm")


class Modules(ToolTest):
    def setUp(self) -> None:
        super().setUp()
        self.whole = MODULE.read_bytes()
        self.magic, _, _, _, size = struct.unpack_from("<8sIIQQ", self.whole)
        self.description = json.loads(self.whole[32 : 32 + size])
        self.images = self.whole[32 + size :]

    def write(self, version: int = 1) -> None:
        text = json.dumps(self.description).encode()
        rest = struct.pack("<QQ", 32 + len(text) + len(self.images), len(text)) + text + self.images
        EDITED.write_bytes(self.magic + struct.pack("<II", version, zlib.crc32(rest)) + rest)

    def test_unknown_keys_and_backends_are_ignored(self) -> None:
        self.description["comment"] = "from a later dcc"
        self.description["kernels"][0]["hints"] = {"colour": 0.5}
        abacus = {"backend": "abacus", "kernels": ["number"], "offset": 0, "size": 1, "beads": 9}
        self.description["images"].insert(0, abacus)
        self.write()
        self.assertEqual(self.output(LINE, module=EDITED), "data: int32[2] = [0, 1000]\n")

    def test_a_newer_version(self) -> None:
        self.write(version=2)
        self.refused(LINE, 1, "format version 2", module=EDITED)

    def test_an_unknown_cpu_feature(self) -> None:
        self.description["images"][0]["features"].append("avx9000")
        self.write()
        self.refused(LINE, 1, "'avx9000'", module=EDITED)

    def test_an_invalid_description(self) -> None:
        self.description["images"][0]["size"] += 1
        self.write()
        self.refused(LINE, 1, "invalid description", "'size'", module=EDITED)

    def test_a_float_for_an_integer(self) -> None:
        self.description["kernels"][0]["barrier_capacity"] = 4e224
        self.write()
        self.refused(LINE, 1, "invalid description", module=EDITED)

    def test_damage(self) -> None:
        self.refused(LINE, 1, "cannot open 'edited.dcm'", module=EDITED)
        for content, phrase in [
            (self.whole[:-1], "is truncated"),
            (self.whole[:-1] + bytes([self.whole[-1] ^ 1]), "checksum"),
            (b"void kernel() {}", "is not a dcc module"),
        ]:
            EDITED.write_bytes(content)
            self.refused(LINE, 1, "'edited.dcm'", phrase, module=EDITED)


main()
