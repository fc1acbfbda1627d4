"""Runs the kernel on NumPy arrays, through ctypes.

    aicsim c++ -fPIC -shared scale_kernel.cpp -o libscale.so && python3 scale.py ./libscale.so
"""

import ctypes
import sys

import numpy as np

library = ctypes.CDLL(sys.argv[1])
library.launch_scale.argtypes = [ctypes.c_void_p] * 3 + [ctypes.c_float, ctypes.c_int32]

x = np.arange(32 * 256, dtype=np.float32).reshape(32, 256)
out = np.zeros_like(x)
library.launch_scale(None, out.ctypes.data, x.ctypes.data, 0.5, len(x))

if not np.array_equal(out, 0.5 * x):
    sys.exit("the result differs from NumPy's")
print("the result matches NumPy's")
