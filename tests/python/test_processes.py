"""Pickles, workers, threads and signals."""

import copy
import multiprocessing
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
import stillpoint as sp
from numpy.testing import assert_array_equal

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
inherited = {}


def depth_at(site=None):
    site = site or inherited["site"]
    site.world.set_data(site.world.objects()[0], b"This takes the world's lock for writing.")
    return site.render(sp.Pinhole.with_fov(60, (100, 100)), sp.camera_pose([0, -5, 3], pitch=-30), color=False).depth


@pytest.fixture
def edited(landing):
    landing.world.flatten(landing.origin[:2], 2)
    landing.world.add(sp.Object(landing.motion([0, 0, 1]), size=[1, 1, 1]))
    landing.world.time = 77
    return landing


def test_a_copy_has_the_edits_the_objects_and_the_clock(edited):
    site, ground = pickle.loads(pickle.dumps((edited, edited.world.ground())))
    assert_array_equal(depth_at(site), depth_at(edited))
    assert (site.world.time, ground.hash) == (77, edited.world.ground().hash)
    copy.deepcopy(site.world).undo(1)
    site.world.undo(1)
    with pytest.raises(ValueError, match="before an edit"):
        pickle.dumps(ground)


def test_a_checkpoint_starts_each_episode_from_the_same_state(moon, landing):
    crate = moon.add(sp.Object(landing.motion([0, 0, 20]), mass=5))
    start = moon.checkpoint()
    moon.advance(2)
    episode = sp.World.restore(start, threads=1)
    assert episode.time == 0
    episode.advance(2)
    assert_array_equal(episode.state(crate).motion.position, moon.state(crate).motion.position)
    with pytest.raises(ValueError, match="checkpoint"):
        sp.World.restore(start[:-9])


def test_values_and_results_pickle(landing):
    for value in (
        sp.Lidar.spinning(),
        sp.Pinhole.with_fov(50, (8, 6)),
        landing.craters(20, 1),
        landing.map(4, 1),
        sp.Object(landing.motion([0, 0, 1])),
    ):
        assert repr(pickle.loads(pickle.dumps(value))) == repr(value)


def test_a_pickle_finds_its_elevation_file_from_any_folder(coarse_moon, tmp_path, monkeypatch):
    shutil.copy(coarse_moon, tmp_path / "a.elev")
    (tmp_path / "a.toml").write_text(
        "format = 1\n[[body]]\npreset = 'moon'\nlayer = [{ kind = 'elevation', file = 'a.elev' }]"
    )
    monkeypatch.chdir(tmp_path)
    ground = sp.World.open("a.toml").ground()
    stored = pickle.dumps(ground)
    monkeypatch.chdir("/")
    assert pickle.loads(stored).height(5, 6) == ground.height(5, 6)
    (tmp_path / "a.elev").unlink()
    with pytest.raises(ValueError, match=r"a\.elev"):
        pickle.loads(stored)


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_workers_get_the_same_picture(edited, method):
    expected = depth_at(edited)
    with multiprocessing.get_context(method).Pool(2) as pool:
        for depth in pool.map_async(depth_at, [edited] * 2).get(300):
            assert_array_equal(depth, expected)


def test_a_fork_inherits_no_lock_that_another_thread_holds(edited):
    inherited["site"] = edited
    expected, done = depth_at(), threading.Event()

    def keep_busy():
        # A ray that can meet objects holds the world's lock.
        while not done.is_set():
            edited.cast([0, 0, 5], np.tile([1.0, 0, -1], (3000, 1)))

    thread = threading.Thread(target=keep_busy)
    thread.start()
    try:
        for _ in range(5):
            with multiprocessing.get_context("fork").Pool(1) as pool:
                assert_array_equal(pool.apply_async(depth_at).get(120), expected)
    finally:
        done.set()
        thread.join()


@pytest.mark.parametrize(
    "call",
    [
        lambda site: site.world.ground().height(np.linspace(0, 80, 4000)[:, None], np.linspace(0, 80, 4000)),
        lambda site: site.cast([0, 0, 2], np.tile([1.0, 0, -0.01], (2000000, 1))),
        lambda site: site.render(sp.Pinhole.with_fov(60, (4000, 4000)), sp.camera_pose([0, 0, 2])),
        lambda site: site.export("never.xml", 400, 0.1),
        lambda site: (
            [site.world.add(sp.Object(site.motion([k, 0, 9e4]), mass=1)) for k in range(0, 4000, 2)]
            and site.world.advance(3600)
        ),
    ],
)
def test_other_threads_run_during_a_long_call_and_ctrl_c_stops_it(landing, call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    refusals = []

    def on_interrupt(number, frame):
        # This refusal shows that the handler ran inside the call, and not after it.
        try:
            landing.sun()
        except RuntimeError as error:
            refusals.append(error)
            raise KeyboardInterrupt from None

    def press_ctrl_c():
        while not done.wait(0.3) and not refusals:
            os.kill(os.getpid(), signal.SIGINT)

    done, thread = threading.Event(), threading.Thread(target=press_ctrl_c)
    previous = signal.signal(signal.SIGINT, on_interrupt)
    thread.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call(landing)
    finally:
        done.set()
        thread.join()
        signal.signal(signal.SIGINT, previous)
    assert landing.height(0, 0) == pytest.approx(0, abs=1e-4)
    assert not list(tmp_path.iterdir())


def test_python_exits_cleanly_while_a_daemon_thread_is_in_a_call():
    script = """if True:
        import threading, time, stillpoint as sp
        def spin(ground=sp.World.open("moon").ground()):
            while True: ground.height(1.0, 2.0)
        threading.Thread(target=spin, daemon=True).start()
        time.sleep(0.1)"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert (result.returncode, result.stderr) == (0, b"")
