"""The package describes itself."""

import ast
import inspect
from pathlib import Path

import pytest
import stillpoint as sp
from stillpoint import _core


def public_names(thing):
    return {name for name in vars(thing) if not name.startswith("_")}


@pytest.mark.parametrize("name", sp.__all__)
def test_everything_has_a_docstring(name):
    thing = getattr(sp, name)
    assert thing.__doc__
    assert not thing.__doc__.startswith(name + "("), "that is the docstring that a dataclass makes up"
    for member in public_names(thing):
        value = inspect.getattr_static(thing, member)
        if inspect.isfunction(value) or isinstance(value, property | classmethod):
            assert value.__doc__, member


def test_the_stub_has_the_extension_modules_names():
    stub = ast.parse(Path(_core.__file__).with_name("_core.pyi").read_text())
    declared = [node for node in stub.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    assert {node.name for node in declared} | {"version"} == public_names(_core)
    for node in declared:
        if isinstance(node, ast.ClassDef):
            assert {method.name for method in node.body} == public_names(getattr(_core, node.name))


def test_reprs_are_short_and_say_what_matters(moon, landing):
    for thing, words in [
        (moon, "bodies [moon]"),
        (moon.ground(), "1737400 m"),
        (landing, "39.32849, -5.58806"),
        (sp.Lidar.spinning(), "32768 beams"),
        (sp.Pinhole.with_fov(90, (4, 2)), "size=(4, 2)"),
        (landing.cast([0, 0, 2], [[0, 0, 1]] * 9), "distance=<float64 (9,)>"),
        (landing.tiles(4, 1), "16 tiles of 4 m"),
        (landing.tiles(4, 1).update(0, 0)[0], "heights=<float64 (5, 5)>"),
    ]:
        assert words in repr(thing)
        assert len(repr(thing)) < 300
