"""Checks an installed wheel in an environment that has only NumPy. `scripts/check-wheel` runs it."""

import re
import sys
from pathlib import Path

import stillpoint as sp

# These are the ground hashes of tests/ground/one_ground_test.cpp.
GOLDEN = {
    "earthlike": 0x1157C8A8F793CDD2,
    "moon": 0x4AEB9A8D1C3770A7,
    "desert": 0x44D12F1C0B62163D,
    "flat": 0x8A6C01BE364F82C3,
    "terra": 0x41291180D9C28756,
}
assert {name: sp.World.open(name).ground().hash for name in GOLDEN} == GOLDEN

blocks = re.findall(r"^```python\n(.*?)^```", (Path(__file__).parents[2] / "README.md").read_text(), re.M | re.S)
assert blocks
exec("".join(blocks), {})

# The package takes nothing from the system but the C and C++ runtimes and zlib, which every Linux has.
loaded = set(re.findall(r"/\S+\.so\S*", Path("/proc/self/maps").read_text()))
outside = {Path(path).name for path in loaded if not path.startswith(sys.prefix)}
assert all(re.match(r"(ld-linux|lib(c|m|dl|rt|util|pthread|z|gcc_s|stdc\+\+)\.so)", name) for name in outside), outside
assert (Path(sp.__file__).parent / "py.typed").exists()
