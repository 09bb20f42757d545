"""Takes in a photo. Only its served form is kept, so the server never stores where it was taken."""

import asyncio
from collections.abc import AsyncIterator
from hashlib import file_digest, sha256
from pathlib import Path
from uuid import uuid4

from trailkeep.contributions import photos
from trailkeep.identity.rules import Caller
from trailkeep.media import forms
from trailkeep.media.photos import is_photo
from trailkeep.storage.database import Database
from trailkeep.storage.files import FileStore, sync
from trailkeep_core import limits
from trailkeep_core.problems import Problem

_LARGE = forms.form_for("photo", small=False)


async def take(
    database: Database, files: FileStore, caller: Caller, chunks: AsyncIterator[bytes], claimed: str | None
) -> str:
    """Gives the hash of what was sent, which has to be ``claimed`` if that is given."""
    await database.write(lambda tx: photos.admit(tx, caller))
    photo_id, digest, length = str(uuid4()), sha256(), 0
    # What a crash leaves in this folder has no row, and the daily clean-up finds it.
    sent = files.derived(photo_id, "sent", "tmp")
    try:
        async for chunk in chunks:
            length += len(chunk)
            limits.check_size(length, limits.PHOTO_BYTES, "photo_too_large")
            digest.update(chunk)
            await asyncio.to_thread(_append, files, sent, chunk)
        sent_sha256 = digest.hexdigest()
        if claimed not in (None, sent_sha256):
            raise Problem("upload_corrupt", sha256=claimed or "")
        if not length:
            raise Problem("not_a_photo")
        loop = asyncio.get_running_loop()
        photo = await loop.run_in_executor(_LARGE.workers, _keep, files, sent, photo_id, sent_sha256)
    except Exception:
        await asyncio.to_thread(files.erase_route, photo_id)
        raise
    is_spare = False
    try:
        is_spare = not await database.write(lambda tx: photos.add(tx, caller, sent_sha256, photo))
    except Problem as refusal:
        is_spare = refusal.code != "server_unavailable"  # Then nobody knows whether it was committed.
        raise
    finally:
        if is_spare:
            await asyncio.to_thread(files.erase_route, photo_id)
    return sent_sha256


def _append(files: FileStore, path: Path, chunk: bytes) -> None:
    files.require_room(len(chunk))
    path.parent.mkdir(exist_ok=True)
    with path.open("ab") as file:
        file.write(chunk)


def _keep(files: FileStore, sent: Path, photo_id: str, sent_sha256: str) -> photos.Photo:
    with sent.open("rb") as file:
        if not is_photo(file, sent_sha256):
            raise Problem("not_a_photo", sha256=sent_sha256)
    served = sent.with_stem("served")
    _LARGE.derive(sent, served)
    sync(served)
    with served.open("rb") as file:
        photo = photos.Photo(photo_id, file_digest(file, "sha256").hexdigest(), served.stat().st_size)
    files.adopt(served, photo_id, photo.sha256)
    sent.unlink()
    served.unlink()
    return photo
