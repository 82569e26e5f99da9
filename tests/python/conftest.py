"""The fixtures that the tests share."""

import os
import subprocess
from pathlib import Path

import pytest
import stillpoint as sp

os.environ.setdefault("MPLBACKEND", "agg")
os.environ.setdefault("MUJOCO_GL", "egl")


@pytest.fixture(scope="session")
def program():
    """The path of the `stillpoint` program."""
    return os.environ["STILLPOINT_PROGRAM"]


@pytest.fixture
def moon():
    return sp.World.open("moon")


@pytest.fixture
def landing(moon):
    return moon.site(39.32849, -5.58806)


@pytest.fixture(scope="session")
def coarse_moon(program, tmp_path_factory):
    """An elevation file of a whole Moon: the public LOLA model if it is at hand, and otherwise the preset's."""
    folder = tmp_path_factory.mktemp("elevation")
    raster = Path(os.environ.get("STILLPOINT_TEST_DATA", folder)) / "elevation/LDEM_4.LBL"
    if not raster.exists():
        raster = folder / "moon.tif"
        export = ["export", "geotiff", "moon", "--bbox", "-180,-90,180,90", "--resolution", "30000", "-o", raster]
        subprocess.run([program, *export, "--quiet"], check=True)
    subprocess.run([program, "import", raster, "-o", folder / "lola.elev", "--quiet"], check=True)
    return folder / "lola.elev"
