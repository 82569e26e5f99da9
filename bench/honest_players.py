"""Counts the corrections of honest players who run, jump and fall on `earthlike`, over a bad network.

The round trip takes 120 to 180 ms, and each direction stalls for half a second now and then.

    python bench/honest_players.py [SECONDS]
"""

import asyncio
import contextlib
import random
import sys
import tempfile
import threading
import time
from pathlib import Path

import stillpoint as sp

PLACES = ["landing", "valley", "summit", "fjord", "sunset"]
WORLD = "format = 1\n[[body]]\npreset = 'earthlike'\n[server]\nspeed_limit = 12\n"


async def forward(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    loop, due = asyncio.get_running_loop(), 0.0
    with contextlib.suppress(ConnectionError):
        while data := await reader.read(65536):
            delay = random.uniform(0.06, 0.09) + (0.5 if random.random() < 0.002 else 0)
            due = max(due + 1e-6, loop.time() + delay)
            loop.call_at(due, writer.write, data)


def start_relay(url: str) -> str:
    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", int(url.rsplit(":", 1)[1]))
        await asyncio.gather(forward(reader, far_writer), forward(far_reader, writer))

    loop = asyncio.new_event_loop()
    relay = loop.run_until_complete(asyncio.start_server(serve, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return f"http://127.0.0.1:{relay.sockets[0].getsockname()[1]}"


def play(clients: list[sp.Client], seconds: float) -> int:
    corrections = 0
    last = start = time.monotonic()
    while (now := time.monotonic()) < start + seconds:
        for client in clients:
            for event in client.update(now - last):
                if event.kind == sp.ClientEventKind.CORRECTED:
                    corrections += 1
                    where = client.world.ground().locate(client.world.state(client.player).motion.position)
                    print(f"{now - start:.0f} s, at {where}: {event.text}")
            if random.random() < 0.02:
                speed, turn = random.choice([0, 1.5, 6, 12]), random.gauss(0, 15)
                client.world.set_control(client.player, velocity=[0, speed, 0], turn=turn, jump=random.choice([0, 6]))
        last = now
        time.sleep(max(now + 1 / 60 - time.monotonic(), 0))
    return corrections


def main(seconds: float) -> None:
    falls: list[float] = []

    def count_falls(tick: sp.Tick) -> None:
        falls.extend(event.height for event in tick.events if event.kind == sp.PlayerEventKind.LANDED)

    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        (world := Path(folder, "w.toml")).write_text(WORLD)
        token = sp.add_token(database := Path(folder, "w.db"), "honest")
        server = stack.enter_context(sp.Server(world, database=database, listen="127.0.0.1:0"))
        (thread := threading.Thread(target=server.run, args=[count_falls])).start()
        stack.callback(thread.join)
        stack.callback(server.stop)
        url = start_relay(server.url)
        clients = [stack.enter_context(sp.Client(url, token=token, name=str(k))) for k in range(10)]
        for client, place in zip(clients, 2 * PLACES, strict=True):
            client.go_to(place)
        corrections = play(clients, seconds)
    print(f"{len(clients)} players, {len(falls)} landings from up to {max(falls):.0f} m, {corrections} corrections")


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 600)
