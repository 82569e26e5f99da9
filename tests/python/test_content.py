"""Own materials and models, brushes, clearings and saves, through the binding."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import stillpoint as sp

ALIEN = Path(__file__).parents[2] / "examples/alien/alien.toml"
GROVE = (9.9495, 20)


def test_a_worlds_own_content_is_listed_and_queried():
    ground = sp.World.open(ALIEN).ground()
    ore = next(material for material in ground.materials if material.name == "ore")
    assert (ore.type, ore.pattern, ore.data) == (9, sp.SurfaceType.SOIL, "worth = 40")
    assert pickle.loads(pickle.dumps(ore)) == ore
    lat, lon = np.meshgrid(np.linspace(10, 10.2, 60), np.linspace(20, 20.2, 60))
    rich = ground.signal("ore", lat, lon) > 0.7
    assert rich.any()
    assert (ground.surface(lat, lon).type[rich] == ore.type).all()
    with pytest.raises(sp.NotFoundError, match="ore"):
        ground.signal("gold", 0, 0)
    plants = ground.scatter(*GROVE, 60)
    tree = plants[plants.rule == 0][0]
    assert tree.kind == sp.ScatterKind.MODEL
    assert ground.scatter_rules[0].models[tree.variant].startswith("parasol")
    assert np.ptp(ground.scatter_model(tree.rule, tree.variant).hull_vertices[:, 2]) == pytest.approx(1, abs=0.02)


def test_a_missing_saved_world_is_a_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        sp.World.load(tmp_path / "missing.db")
    with pytest.raises(FileNotFoundError):
        sp.World.open("flat").save(tmp_path / "missing" / "game.db")


def test_strokes_clearings_and_lights_are_saved(tmp_path):
    world = sp.World.open(ALIEN)
    planned = world.ground().measure(GROVE, 2, -0.5)
    hole = world.brush(GROVE, 2, -0.5, surface="salt")
    assert hole.removed == planned.removed
    assert list(hole.removed) == ["moss"]
    tree = world.ground().scatter(*GROVE, 60)[0]
    world.clear(world.ground().locate(tree.position), instance=tree.id)
    lamp = world.add(sp.Object(world.ground().motion(*GROVE, 50), lights=[sp.Light(range=9)]))
    world.save(tmp_path / "game.db")

    for loaded in (sp.World.load(tmp_path / "game.db"), pickle.loads(pickle.dumps(world))):
        ground = loaded.ground()
        assert ground.hash == world.ground().hash
        assert [edit.kind for edit in ground.edits] == [sp.EditKind.BRUSH, sp.EditKind.CLEARING]
        assert ground.materials[ground.edits[0].surface].name == "salt"
        assert tree.id not in ground.scatter(*GROVE, 60).id
        assert loaded.object(lamp).lights[0].range == 9
    with pytest.raises(ValueError, match="'moss'"):
        world.brush(GROVE, 2, surface="lava")
