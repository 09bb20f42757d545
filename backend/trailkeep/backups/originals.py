"""The photos and recordings that a database names."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import file_digest
from pathlib import Path
from tempfile import SpooledTemporaryFile

from sqlalchemy import Connection, select

from trailkeep.backups.tables import streamed
from trailkeep.storage.schema import contribution_photos, files
from trailkeep_core.limits import MB


class Listing:
    """Outlasts its snapshot. While one is open, the database cannot reuse the space that writes free."""

    def __init__(self, spool: SpooledTemporaryFile[str]) -> None:
        self._spool = spool

    def fill(self, connection: Connection) -> None:
        for names in (files.c["route_id", "sha256"], contribution_photos.c["id", "sha256"]):
            for folder, sha256 in streamed(connection, select(*names)):
                self._spool.write(f"{folder}/{sha256}\n")

    def __iter__(self) -> Iterator[tuple[str, str]]:
        self._spool.seek(0)
        for line in self._spool:
            route_id, _, sha256 = line.rstrip().partition("/")
            yield route_id, sha256


@contextmanager
def listing() -> Iterator[Listing]:
    with SpooledTemporaryFile(4 * MB, "w+") as spool:
        yield Listing(spool)


def flaw(path: Path) -> str | None:
    """What is wrong with a file that is named after its hash, as a sentence."""
    try:
        with path.open("rb") as file:
            return mismatch(path, file_digest(file, "sha256").hexdigest())
    except OSError as error:
        return unreadable(path, error)


def mismatch(path: Path, sha256: str) -> str | None:
    return None if sha256 == path.name else f"The file {path} is damaged: its bytes do not match its hash."


def unreadable(path: Path, error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return f"The file {path} is missing."
    return f"The file {path} cannot be read: {error.strerror}."
