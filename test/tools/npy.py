# RUN: dcc %S/Inputs/kernels.cpp -O1 -o %t.dcm
# RUN: env PYTHONPATH=%S/Inputs %python %s %t.dcm
"""Every .npy file that NumPy writes loads, and every other file is refused by name."""

import itertools
from pathlib import Path
from typing import Any

import numpy as np

from harness import ToolTest, main

NUMBER = "--kernel number data=a.npy"
ITEMS = "--kernel items data=a.npy step=step.npy"
CORNER = [("x", "i2"), ("größe", "u1")]
ITEM: list[Any] = [("tag", "u1"), ("count", "i8"), ("corners", CORNER, 2), ("grid", "f4", (2, 3))]


def save(array: Any, version: tuple[int, int] | None = None) -> None:
    with Path("a.npy").open("wb") as file:
        np.lib.format.write_array(file, array, version)  # type: ignore[no-untyped-call]


def save_header(header: str, data: bytes = b"") -> None:
    start = b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little")
    Path("a.npy").write_bytes(start + header.encode() + data)


class Plain(ToolTest):
    def test_versions_shapes_and_orders(self) -> None:
        shapes = [(), (0,), (3, 0, 2), (7,), (3, 5), (2, 3, 1, 4), (1,) * 32]
        for version, shape, order, dtype in itertools.product(
            [(1, 0), (2, 0), (3, 0)], shapes, "CF", ["<i4", ">i4"]
        ):
            with self.subTest(version=version, shape=shape, order=order, dtype=dtype):
                values = np.arange(np.prod(shape)).reshape(shape)
                save(np.array(values, dtype, order=order), version)  # type: ignore[call-overload]
                got = self.result(NUMBER, "data")
                self.assertEqual((got.shape, got.dtype), (shape, np.dtype(dtype)))
                np.testing.assert_array_equal(got, values * 1001)

    def test_python_2_header(self) -> None:
        save_header("{u'shape': (2L,), 'fortran_order': False, \"descr\": '<i4'}\n", bytes(8))
        self.assertEqual(self.result(NUMBER, "data").tolist(), [0, 1000])

    def test_any_nonzero_byte_is_true(self) -> None:
        save(np.array([0, 1, 2, 255], "u1").view(bool))
        got = self.result("--kernel flip flags=a.npy", "flags")
        self.assertEqual(got.view("u1").tolist(), [1, 0, 0, 0])

    def test_pipe(self) -> None:
        save(np.arange(2, dtype="i4"))
        text = Path("a.npy").read_bytes().decode("latin-1")
        line = "--kernel number data=/dev/stdin"
        self.assertIn("[0, 1001]", self.output(line, input=text, encoding="latin-1"))
        self.refused(line, 1, "7 of 8 bytes", input=text[:-1], encoding="latin-1")

    def test_vectors_and_arrays_take_plain_elements(self) -> None:
        save(np.zeros((2, 3, 4), "f4"))
        np.save("gain.npy", np.array([1, 2, 3, 4], ">f4"))
        got = self.result("--kernel tint pixels=a.npy gain=gain.npy", "pixels")
        np.testing.assert_array_equal(got, np.broadcast_to([1, 2, 3, 4], (2, 3, 4)))
        save(np.arange(6, dtype="i4"))
        got = self.result("--kernel rows data=a.npy", "data")
        self.assertEqual(got.tolist(), [0, 1, 2, 3, 4, 8])
        save(np.zeros(6, "f4"))
        self.refused("--kernel tint pixels=a.npy gain=gain.npy", 1, "6 values, not a multiple of 4")
        self.refused("--kernel tint pixels=zeros:1 gain=a.npy", 1, "6 values, not 4")

    def test_wrong_dtype(self) -> None:
        names = {"i8": "int64", "u4": "uint32", "f4": "float32", "?": "bool", "c8": "complex64"}
        names |= {"O": "Python objects", "U1": "strings", "M8[ns]": "datetime64", "i4,i4": "{f0"}
        for dtype, name in names.items():
            save(np.zeros(3, dtype))
            self.refused(NUMBER, 1, "'data' is span<int32>", f"'a.npy' holds {name}")
        save(np.zeros(3, "f4"))
        self.refused(NUMBER, 1, "save it with .astype('int32')")


class Structured(ToolTest):
    def setUp(self) -> None:
        super().setUp()
        np.save("step.npy", np.array((5, 0), CORNER))

    def test_layouts(self) -> None:
        aligned = np.dtype(ITEM, align=True)
        spread: Any = {"names": ["tag", "count", "corners", "grid"], "offsets": [3, 9, 40, 64]}
        layouts = [
            aligned,
            aligned.newbyteorder(">"),
            np.dtype(ITEM),
            np.dtype(ITEM[::-1]),
            np.dtype([(('it\'s a "标题"\n\x01\u2028', "tag"), "u1"), *ITEM[1:]]),
            np.dtype([*ITEM[:3], ("grid", ("f4", 3), 2)]),
            np.dtype(spread | {"formats": [aligned[i] for i in range(4)], "itemsize": 101}),
        ]
        for dtype, order in itertools.product(layouts, "CF"):
            with self.subTest(dtype=dtype, order=order):
                items = np.zeros((2, 3), dtype, order)  # type: ignore[call-overload]
                corners = items["corners"]
                for field in items["tag"], corners["x"], corners["größe"], items["grid"]:
                    field[...] = np.arange(field.size).reshape(field.shape)
                save(items)
                got = self.result(ITEMS, "data")
                items["count"] += items["tag"] + 5
                corners["x"][..., 1] += corners["größe"][..., 0]
                items["grid"][..., 1, 0] += items["grid"][..., 0, 2]
                self.assertEqual(got.dtype, dtype)
                np.testing.assert_array_equal(got, items)

    def test_zeros_have_the_layout_of_the_struct(self) -> None:
        got = self.result("--kernel items data=zeros:2,2 step=step.npy", "data")
        self.assertEqual(got.dtype, np.dtype(ITEM, align=True))
        self.assertEqual(got["count"].tolist(), [[5, 5], [5, 5]])

    def test_the_field_that_differs_is_named(self) -> None:
        for fields, phrase in [
            (ITEM[1:], "no field 'tag'"),
            ([*ITEM, ("extra", "u1")], "field 'extra'"),
            ([("tag", "i1"), *ITEM[1:]], "field 'tag' is int8 in the file, but must be uint8"),
            ([*ITEM[:3], ("grid", "f4", 5)], "field 'grid' is float32[5]"),
            ([*ITEM[:2], ("corners", CORNER[:1], 2), ITEM[3]], "in field 'corners', the file"),
        ]:
            save(np.zeros(1, fields))
            self.refused(ITEMS, 1, "span<Item {tag: uint8", phrase)


class Damaged(ToolTest):
    def test_every_truncation(self) -> None:
        save(np.arange(3, dtype="i4"))
        whole = Path("a.npy").read_bytes()
        for size in range(len(whole)):
            Path("a.npy").write_bytes(whole[:size])
            self.refused(NUMBER, 1, "'a.npy' is " + ("truncated" if size else "empty"))

    def test_other_files(self) -> None:
        np.savez("a.npz", a=[1])
        self.refused("--kernel number data=a.npz", 1, "is a .npz archive")
        self.refused("--kernel number data=.", 1, "Is a directory")
        self.refused(NUMBER, 1, "cannot open 'a.npy'")
        Path("a.npy").write_text("1,2,3\n")
        self.refused(NUMBER, 1, "is not a .npy file")
        Path("a.npy").write_bytes(b"\x93NUMPY\4\0")
        self.refused(NUMBER, 1, "version 4.0")
        Path("a.npy").write_bytes(b"\x93NUMPY\2\0\xff\xff\xff\xff")
        self.refused(NUMBER, 1, "the limit is")

    def test_bad_headers(self) -> None:
        good = "{'descr': '<i4', 'fortran_order': False, 'shape': (1,)}"
        for old, new, phrase in [
            ("(1,)", "(-1,)", "not a valid shape"),
            ("(1,)", f"({2**64},)", "not a valid shape"),
            ("(1,)", f"({2**40}, {2**40})", "is truncated"),
            ("(1,)", "(" * 5000, "nested more than"),
            ("'shape'", "'size'", "no 'shape'"),
            ("False", "0.5", "neither True nor False"),
            ("'<i4'", "''", "not a valid dtype"),
            ("'<i4'", "[('a',)]", "not a valid field"),
            ("'<i4'", f"[('a', '<i4', ({2**62},))]", "2 GiB or more"),
            ("}", "", "expected ',' or '}'"),
        ]:
            save_header(good.replace(old, new), bytes(4))
            self.refused(NUMBER, 1, "'a.npy'", phrase)


main()
