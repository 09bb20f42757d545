"""A small walk with a photo, a recording, a path with a gap, and a translation."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from PIL import Image

from tests.unit.server import files
from tests.unit.server.harness import Browser, Server, running
from tests.unit.server.publishing import publish

PATH = [[(8, 50), (8.001, 50)], [(8.002, 50), (8.002, 50.001)]]


@dataclass
class Shown:
    route: str
    stations: list[str]
    photo: str
    sound: str
    base: str = ""
    signs: tuple[str, ...] = ()


async def drafted(owner: Browser, route: str) -> Shown:
    photo = await files.upload(owner, route, files.encoded(Image.new("RGB", (1500, 1000), "teal")))
    sound = await files.upload(owner, route, files.recording())
    first = await owner.new_station(
        route,
        text="Erster Absatz.\n\nZweiter Absatz.",
        position=[8, 50],
        photos=[{"sha256": photo, "caption": "Der Bogen"}],
        recordings=[{"sha256": sound, "transcript": "Es rauscht."}],
        translations={"ar": {"title": "الجسر"}, "fr": {"title": "Le pont", "text": "Un paragraphe."}},
    )
    second = await owner.new_station(route, title="Wehr", position=[8.002, 50.001])
    return Shown(route, [first, second], photo, sound)


async def published(server: Server, owner: Browser, walk: Shown, **submission) -> Shown:
    walk.base = f"/walks/{await publish(server, owner, walk.route, **submission)}"
    shorts = dict(server.sql("SELECT station_id, short FROM signs"))
    walk.signs = tuple(f"/s/{shorts[station[-36:]]}" for station in walk.stations)
    return walk


def prepared(folder, build):
    """A data folder for a real server, and what ``build(server, owner)`` gave while filling it."""

    async def fill():
        async with running(folder) as server:
            return server.settings.data, await build(server, await server.guest())

    with ThreadPoolExecutor(1) as elsewhere:  # Playwright has this thread's event loop.
        return elsewhere.submit(asyncio.run, fill()).result()
