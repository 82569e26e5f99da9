"""Runs the examples, and follows the Python guide."""

import re
import shutil
from pathlib import Path

import lander
import numpy as np
import polar_site
import rover
import stillpoint as sp
from gymnasium.utils.env_checker import check_env
from PIL import Image


def test_the_polar_site_has_safe_places_light_and_shadow(moon, tmp_path):
    polar_site.main(output=tmp_path / "maps.png")
    assert Image.open(tmp_path / "maps.png").size == (1200, 500)
    site = moon.site(-89.45, -137.3)
    assert set(polar_site.hazards(site, site.map(120, 0.5, baseline=4)).flat) == {0, 1, 2, 3}
    ground = site.map(4000, 800)
    low, high = (polar_site.illumination(site, ground, mast, steps=8) for mast in (2, 500))
    assert low.min() < 0.2 < low.max()
    assert np.all(high >= low)
    assert high.mean() > low.mean() + 0.2


def test_the_rover_drives_two_kilometers_on_the_ground(moon):
    site = moon.site(0.674, 23.473)
    path = rover.drive(site, 2000)
    assert path[-1, 0] >= 2000
    clearance = path[:, 2] - site.height(path[:, 0], path[:, 1])
    assert 0.4 < np.median(clearance) < 0.7
    assert np.percentile(clearance, 1) > 0


def test_the_lander_is_a_valid_environment_and_can_be_landed():
    env = lander.LanderEnv(render_mode="rgb_array")
    check_env(env)
    for seed in range(4):
        assert lander.fly(env, seed) < 1
        assert 10 < env.world.time < 100


def test_the_readme_works(tmp_path, monkeypatch):
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("".join(re.findall(r"^```python\n(.*?)^```", readme, re.M | re.S)), names)
    assert isinstance(names["site"], sp.Site)


def test_the_guide_works_from_start_to_end(coarse_moon, tmp_path, monkeypatch):
    guide = (Path(__file__).parents[2] / "docs/python.md").read_text()
    monkeypatch.chdir(tmp_path)
    shutil.copy(coarse_moon, "lola.elev")
    names = {"__name__": "guide"}
    for language, mark, text in re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", guide, re.M | re.S):
        if mark.startswith("file="):
            Path(mark.removeprefix("file=")).write_text(text)
        elif language == "python":
            code = compile(text, "python.md", "exec")
            if mark != "syntax":
                exec(code, names)
    assert isinstance(names["site"], sp.Site)
    assert Path("slope.tif").exists()
