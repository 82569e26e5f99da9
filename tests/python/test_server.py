"""A server with a game in Python, and clients that join it."""

import logging
import os
import signal
import threading
import time
from contextlib import contextmanager

import pytest
import stillpoint as sp

WORLD = """
format = 1
[[body]]
size = 5000
[[viewpoint]]
name = "start"
at = [0, 0, 0]
"""


@pytest.fixture
def server(tmp_path):
    (tmp_path / "w.toml").write_text(WORLD)
    with sp.Server(tmp_path / "w.toml", database=tmp_path / "w.db", listen="127.0.0.1:0") as opened:
        yield opened


@contextmanager
def playing(server, tmp_path, **callbacks):
    token = sp.add_token(tmp_path / "w.db", "ada")
    thread = threading.Thread(target=server.run, kwargs=callbacks)
    thread.start()
    try:
        time.sleep(0.1)
        with sp.Client(server.url, token=token) as client:
            yield client
    finally:
        server.stop()
        thread.join()


def events_of(client):
    for _ in range(6000):
        yield from client.update(0.01) or [None]
        time.sleep(0.01)
    pytest.fail("it never happened")


def answer(client, request):
    return next(event for event in events_of(client) if event and event.request == request)


def until(client, holds):
    next(event for event in events_of(client) if holds())


def test_a_game_changes_and_refuses_requests_and_hears_their_results(server, tmp_path):
    results = []

    def decide(request):
        if request.kind == sp.RequestKind.ADD:
            request.object.secret = b"gold"
            request.object.name = "chest"
        elif request.kind == sp.RequestKind.BRUSH:
            request.amount = -1
        elif request.kind == sp.RequestKind.FLATTEN:
            request.height = 3
        elif request.kind == sp.RequestKind.TRAVEL:
            request.refusal = "walk"

    with playing(server, tmp_path, on_tick=lambda tick: results.extend(tick.results), on_request=decide) as ada:
        assert answer(ada, ada.go_to("start")).text == "walk"
        with ada.batch() as batch:
            ada.add(sp.Object(sp.Motion([5, 0, 1]), size=[1, 2, 3], color=[1, 0, 0]))
            ada.brush([20, 0], 2, 9)
            ada.flatten([0, 40], 5)
            ada.clear([0, 60], 5)
        chest, nothing, *_ = answer(ada, batch.request).objects
        assert nothing is None
        until(ada, lambda: len(results) == 4 and chest in ada.world.objects())
        assert ada.world.object(chest).secret == b""
    made = server.world.object(chest)
    assert (made.name, made.secret, made.owner, list(made.size)) == ("chest", b"gold", "ada", [1, 2, 3])
    assert server.world.ground().height([20, 0], [0, 40]) == pytest.approx([-1, 3], abs=0.01)
    assert sum(results[1].stroke.removed.values()) > 1


def test_a_game_that_changes_nothing_leaves_a_road_its_heights(server, tmp_path):
    with playing(server, tmp_path, on_request=lambda _: None) as ada:
        answer(ada, ada.flatten([[0, 20], [0, 40]], 2, height=[4, None]))
    assert server.world.ground().height(0, [20, 40]) == pytest.approx([4, 0], abs=0.01)


def test_a_game_messages_pushes_and_fences_in_a_player(server, tmp_path):
    landings = []

    def tick(tick):
        for event in tick.events:
            if event.kind == sp.PlayerEventKind.MESSAGE:
                server.set_abilities(event.player, sp.Abilities(speed_limit=9))
                server.push(event.player, [0, 0, 10])
            if event.kind == sp.PlayerEventKind.LANDED:
                landings.append(event.height)

    def fence(move):
        if move.to.position[1] > 1:
            move.refusal = "keep out"

    with playing(server, tmp_path, on_tick=tick, on_move=fence) as ada:
        ada.send(b"up")
        until(ada, lambda: landings)
        assert landings[0] == pytest.approx(5, abs=0.5)
        assert ada.abilities == sp.Abilities(speed_limit=9)
        ada.world.set_control(ada.player, velocity=[0, 3, 0])
        corrected = next(event for event in events_of(ada) if event and event.kind == sp.ClientEventKind.CORRECTED)
        assert corrected.text == "keep out"


@pytest.fixture
def interruptible():
    """A test that runs in the background inherits an ignored SIGINT."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.mark.usefixtures("interruptible")
def test_an_exception_or_ctrl_c_ends_the_run_and_the_world_is_saved(server, tmp_path, caplog):
    def tick(_):
        server.world.add(sp.Object(sp.Motion([0, 0, 1]), name="kept"))
        os.kill(os.getpid(), signal.SIGINT)

    with caplog.at_level(logging.INFO), pytest.raises(KeyboardInterrupt):
        server.run(tick)
    assert any(record.name == "stillpoint.server" for record in caplog.records)
    server.close()
    with pytest.raises(ValueError, match="closed"):
        server.stop()
    with sp.Server(tmp_path / "w.toml", database=tmp_path / "w.db", listen="127.0.0.1:0") as again:
        assert again.world.find_object("kept")
