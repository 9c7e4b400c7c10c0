# What ./x demo does, at a small size.
#
# RUN: %python %root/examples/mandelbrot/demo.py --scalar %root/examples/mandelbrot/libscalar.so \
# RUN:   --size 151 101 --output %t.png | FileCheck %s
# RUN: %python %s %t.png
#
# CHECK:      All 15,251 pixels match
# CHECK-NEXT: scalar C++ loop, one core {{[0-9.]+}} ms
# CHECK-NEXT: dcc kernel, every core {{[0-9.]+}} ms
# CHECK-NEXT: Wrote {{.*}}.png

import sys

import numpy as np
from PIL import Image

picture = np.asarray(Image.open(sys.argv[1]))
assert picture.shape == (101, 151, 3)
assert (picture == picture[::-1]).all(), "the set is symmetric about the real axis"
assert len(np.unique(picture.reshape(-1, 3), axis=0)) > 100, "the outside is shaded"
area = np.count_nonzero(~picture.any(axis=2)) * (3.6 / 151) ** 2
assert 1.45 < area < 1.6, f"the black area is {area}, and the set's is about 1.507"
