"""Dropping a file into a route's tray."""

from tests.unit.server.files import digest
from trailkeep_core.moments import Clues
from trailkeep_device.tray import Dropped


async def drop(window, route, body, position=None, at=0, kind="photo"):
    thumbnail = b"small" + body[-20:]
    files = {digest(body): body, digest(thumbnail): thumbnail}
    for name, staged in files.items():
        window.storage.stage(name, staged)
    file = Dropped(
        sha256=digest(body),
        kind=kind,
        clues=Clues(name="Brücke 🌉", modified_at=at),
        position=position,
        duration_s=None,
        thumbnail=digest(thumbnail),
    )
    try:
        return await window.add_to_tray(route, file, {name: len(staged) for name, staged in files.items()})
    finally:
        for name in files:
            window.storage.unstage(name)
