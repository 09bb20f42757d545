"""The forms in which files are served. Each is made when it is first asked for, and then kept."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from msgspec import Struct

from trailkeep.media import photos, sound
from trailkeep.media.sql import Kind
from trailkeep.storage.files import FileStore
from trailkeep_core import limits
from trailkeep_core.problems import Problem


class Form(Struct, frozen=True):
    name: str
    media_type: str
    derive: Callable[[Path, Path], None]
    workers: Executor


# Few, because one photo can take hundreds of megabytes. Apart, so that no photo waits for an hour of sound.
_PHOTO_WORKERS = ThreadPoolExecutor(2, "photos")
_SOUND_WORKERS = ThreadPoolExecutor(1, "sound")

# By their longer edge, the smallest first.
PHOTOS = {
    edge: Form(f"{size}.jpg", "image/jpeg", partial(photos.derive, edge=edge), _PHOTO_WORKERS)
    for size, edge in {"small": photos.SMALL_EDGE, "medium": 1080, "large": limits.PHOTO_EDGE}.items()
}
SOUND = Form("m4a", "audio/mp4", sound.derive, _SOUND_WORKERS)


def form_for(kind: Kind, *, small: bool) -> Form:
    if kind == "recording":
        return SOUND
    return PHOTOS[photos.SMALL_EDGE if small else limits.PHOTO_EDGE]


def all_for(kind: Kind) -> list[Form]:
    return [SOUND] if kind == "recording" else list(PHOTOS.values())


async def obtain(files: FileStore, route_id: str, sha256: str, form: Form) -> tuple[Path, int]:
    """Where the form is, and its length."""
    target = files.derived(route_id, sha256, form.name)

    def derive() -> int:
        if not target.exists():  # A request ahead in the queue may have made it.
            files.require_room(0, essential=True)
            with files.writing(target) as draft:
                form.derive(files.original(route_id, sha256), draft)
        return target.stat().st_size

    try:
        return target, (await asyncio.to_thread(target.stat)).st_size
    except FileNotFoundError:
        return target, await asyncio.get_running_loop().run_in_executor(form.workers, derive)


async def obtain_if_readable(
    files: FileStore, route_id: str, sha256: str, form: Form
) -> tuple[Path, int] | None:
    """None for a file that cannot be decoded. A walk's live pages lack that one too."""
    try:
        return await obtain(files, route_id, sha256, form)
    except Problem as problem:
        if problem.code == "server_full":
            raise
        return None
