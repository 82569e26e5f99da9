"""The client, against a real server."""

import multiprocessing
import pickle
import socket
import subprocess
import time

import pytest
import stillpoint as sp


@pytest.fixture
def url(program, tmp_path):
    arguments = ["serve", "moon", "--listen", "127.0.0.1:0", "--db", tmp_path / "moon.db"]
    with subprocess.Popen([program, *arguments], stdout=subprocess.PIPE, text=True) as server:
        yield next(line.split("listening on ")[1].strip() for line in server.stdout if "listening on " in line)
        server.terminate()


def until(client, condition):
    """Updates the client until `condition(events)` gives something true, and returns that."""
    for _ in range(6000):
        if result := condition(client.update(0.01)):
            return result
        time.sleep(0.01)
    raise TimeoutError


def answer(client, request):
    return until(client, lambda events: next((event for event in events if event.request == request), None))


def test_a_change_reaches_another_player(url):
    with sp.Client(url, name="ada") as ada, sp.Client(url, name="bob", flies=True) as bob:
        for client in (ada, bob):
            assert answer(client, client.go_to("landing")).status == 200
        site = ada.world.site(39.32849, -5.58806)
        crate = answer(ada, ada.add(sp.Object(site.motion([0, 5, 3]), size=[1, 1, 1], name="crate"))).object
        assert answer(ada, ada.set_data(crate, b"\xffgold")).status == 200
        pad = answer(ada, ada.flatten(site.locate([20, 0, 0])[:2], 3, height=-1500)).edit
        until(bob, lambda _: crate in bob.world and bob.world.object(crate).data == b"\xffgold")
        until(bob, lambda _: bob.world.site(*site.origin[:2]).height(20, 0) > 60)
        assert bob.world.object(ada.player).name == "ada"
        assert bob.world.object(bob.player).mobility == sp.Mobility.FLYER
        for request in (
            lambda: ada.undo(pad),
            lambda: ada.set_motion(crate, site.motion([0, 6, 3])),
            lambda: ada.remove(crate),
        ):
            assert answer(ada, request()).status == 200
        refusal = answer(ada, ada.remove(crate))
        assert (refusal.status, refusal.kind) == (404, sp.ClientEventKind.ANSWERED)
        assert "object" in refusal.text
        for thing in (ada, ada.world):
            with pytest.raises((TypeError, ValueError), match=r"[cC]lient"):
                pickle.dumps(thing)
    assert not ada.connected
    with pytest.raises(ValueError, match="closed"):
        ada.update(0)


def test_a_distant_query_is_pending_until_its_edits_arrive(url):
    with sp.Client(url) as builder:
        answer(builder, builder.flatten([-40, 170], 30, height=123))
    with sp.Client(url) as client:
        with pytest.raises(sp.PendingError):
            client.world.ground().height(-40, 170)

        def height(_):
            try:
                return client.world.ground().height(-40, 170)
            except sp.PendingError:
                return None

        assert until(client, height) == 123


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_forked_child_leaves_its_parents_connection_alone(url):
    def in_child():
        with pytest.raises(ValueError, match="forked"):
            client.update(0)
        client.close()

    with sp.Client(url) as client:
        child = multiprocessing.get_context("fork").Process(target=in_child)
        child.start()
        child.join()
        assert child.exitcode == 0
        assert answer(client, client.go_to("crater")).status == 200


def test_no_server_is_a_connection_error():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        with pytest.raises(ConnectionError):
            sp.Client(f"http://127.0.0.1:{bound.getsockname()[1]}")
