"""The data folder's files. Every call here blocks.

uploads/<upload id>                 unfinished; only ever appended to
files/<route id>/<sha256>           verified, as they were sent
derived/<route id>/<sha256>.<form>  what is served; can be made again
secret.key                          see ``derive``
"""

import errno
import fcntl
import hmac
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import BinaryIO
from uuid import uuid4

from trailkeep.settings import Settings
from trailkeep_core.limits import MB
from trailkeep_core.problems import Problem

# A full disk, a quota of the system's, and a limit on the size of a file.
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class FileStore:
    def __init__(self, settings: Settings) -> None:
        self.quota_bytes = settings.quota_mb * MB
        self._reserve_bytes = settings.disk_reserve_mb * MB
        self._root = settings.data
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in ("uploads", "files", "derived"):
            (self._root / folder).mkdir(exist_ok=True)
        sync(self._root)

    def derive(self, subject: str) -> bytes:
        """A secret that can be worked out again, but from neither the database nor a backup."""
        return hmac.digest(self._key, subject.encode(), "sha256")

    @cached_property
    def _key(self) -> bytes:
        path = self._root / "secret.key"
        if not path.exists():
            with NamedTemporaryFile(dir=self._root, buffering=0) as draft, suppress(FileExistsError):
                draft.write(secrets.token_bytes(32))
                os.fsync(draft.fileno())
                path.hardlink_to(draft.name)  # Of several processes, the first wins.
            sync(self._root)
        return path.read_bytes()

    def require_room(self, length: int, *, essential: bool = False) -> None:
        """An essential write, such as one that shuts someone out, may use half of the reserve."""
        reserve = self._reserve_bytes // 2 if essential else self._reserve_bytes
        if shutil.disk_usage(self._root).free - length < reserve:
            raise Problem("server_full")

    def original(self, route_id: str, sha256: str) -> Path:
        return self._root / "files" / route_id / sha256

    def left_over(self, route_id: str, sha256: str) -> tuple[int, bytes] | None:
        """The length and first bytes of a verified file that the database does not list."""
        original = self.original(route_id, sha256)
        if not original.exists():
            return None
        sync(original.parent)  # Someone's upload may have only just put it there.
        with original.open("rb") as file:
            return original.stat().st_size, file.read(16)

    def derived(self, route_id: str, sha256: str, form: str) -> Path:
        return self._root / "derived" / route_id / f"{sha256}.{form}"

    def upload_ids(self) -> set[str]:
        return {path.name for path in (self._root / "uploads").iterdir()}

    def received(self, upload_id: str) -> int:
        try:
            return self._partial(upload_id).stat().st_size
        except FileNotFoundError:
            return 0

    def append(self, upload_id: str, position: int, chunk: bytes) -> None:
        """Adds whatever part of the chunk lies beyond the file's end.

        No byte is ever written twice. So requests for one upload can overlap in any order, none has to wait
        for a stalled one, and none can touch a file that is complete.
        """
        self.require_room(len(chunk))
        flags = os.O_WRONLY | os.O_APPEND | (0 if position else os.O_CREAT)
        with os.fdopen(os.open(self._partial(upload_id), flags, 0o644), "ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            size = os.fstat(file.fileno()).st_size
            if size < position:
                raise Problem("upload_offset", offset=size)
            file.write(memoryview(chunk)[size - position :])

    def flush(self, upload_id: str) -> int:
        """Makes what was received durable, and gives its length."""
        size = self.received(upload_id)
        try:
            sync(self._partial(upload_id))
        except FileNotFoundError:
            return 0
        return size

    def open_upload(self, upload_id: str, route_id: str, sha256: str) -> BinaryIO:
        """Finds the bytes also where another request, or one before a crash, has already moved them."""
        original = self.original(route_id, sha256)
        try:
            return (original if original.exists() else self._partial(upload_id)).open("rb")
        except FileNotFoundError:
            return original.open("rb")

    def promote(self, upload_id: str, route_id: str, sha256: str) -> None:
        """Moves a flushed and verified upload to its place."""
        original = self.original(route_id, sha256)
        if not original.parent.exists():
            original.parent.mkdir(exist_ok=True)
            sync(original.parent.parent)
        try:
            if not original.exists():
                self._partial(upload_id).rename(original)
        except FileNotFoundError:
            if not original.exists():
                raise
        sync(original.parent)
        self.discard(upload_id)

    def adopt(self, source: Path, route_id: str, sha256: str) -> None:
        """Links a durable file that never changes as one of a route's originals."""
        original = self.original(route_id, sha256)
        original.parent.mkdir(exist_ok=True)
        with suppress(FileExistsError):
            original.hardlink_to(source)
        sync(original.parent)
        sync(original.parent.parent)

    def discard(self, upload_id: str) -> None:
        self._partial(upload_id).unlink(missing_ok=True)

    def erase_route(self, route_id: str) -> None:
        for folder in ("files", "derived"):
            with suppress(FileNotFoundError):
                shutil.rmtree(self._root / folder / route_id)

    @contextmanager
    def writing(self, target: Path) -> Iterator[Path]:
        """Gives a path to write to, which becomes the target only if all goes well."""
        target.parent.mkdir(exist_ok=True)
        draft = target.with_name(f"{uuid4()}.tmp")
        try:
            yield draft
            sync(draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    def _partial(self, upload_id: str) -> Path:
        return self._root / "uploads" / upload_id


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
