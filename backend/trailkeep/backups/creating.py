"""Writes backups."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import mkstemp

from sqlalchemy import Connection

from trailkeep.backups import archive, databases, occupancy, originals, tables
from trailkeep.backups.failures import explained
from trailkeep.settings import Settings, SetupError
from trailkeep.storage.files import FileStore, sync
from trailkeep.storage.keeping import files_kept


def back_up(settings: Settings, target: Path) -> list[str]:
    """Gives what is wrong with the files. One bad photo must not keep all else from being saved."""
    if not target.parent.is_dir():
        raise SetupError(f"The folder {target.parent} does not exist.")
    _refuse_existing(target)
    database = databases.existing(settings)
    with explained("No backup was written"), occupancy.shared(settings), ExitStack() as stack:
        files = FileStore(settings)
        stack.enter_context(files_kept(settings.data))
        listing = stack.enter_context(originals.listing())
        with database.snapshot() as connection:
            revision = databases.required_revision(connection)
            writer = stack.enter_context(_begun(connection, revision, target, replace=False))
            listing.fill(connection)
        # A file is in its place before its row is committed, and never changes.
        return [flaw for name in listing if (flaw := _add_file(writer, files.original(*name)))]


def save_database(connection: Connection, revision: str, target: Path, *, replace: bool = False) -> None:
    """Leaves out the files, for a step that is about to change only the database."""
    target.parent.mkdir(mode=0o700, exist_ok=True)
    sync(target.parent.parent)
    with _begun(connection, revision, target, replace=replace):
        pass


@contextmanager
def _begun(connection: Connection, revision: str, target: Path, *, replace: bool) -> Iterator[archive.Writer]:
    """An archive that holds the database. It gets its name once it is whole and on the disk."""
    reflected = tables.reflect(connection, revision)
    # SQLAlchemy's names are of a subclass of str, which msgspec does not encode.
    columns = {str(table.name): [str(column.name) for column in table.columns] for table in reflected}
    manifest = archive.Manifest(archive.FORMAT, version("trailkeep"), revision, time.time(), columns)
    descriptor, name = mkstemp(prefix=f"{target.name}.", suffix=".partial", dir=target.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file, archive.writing(file, manifest) as writer:
            for table in reflected:
                for number, part in enumerate(tables.dump(connection, table)):
                    writer.add_bytes(f"tables/{table.name}/{number}.jsonl.gz", part)
            yield writer
        sync(draft)
        if not replace:
            _refuse_existing(target)
        draft.replace(target)
        sync(target.parent)
    finally:
        draft.unlink(missing_ok=True)


def _add_file(writer: archive.Writer, path: Path) -> str | None:
    try:
        file = path.open("rb")
    except FileNotFoundError as error:
        return originals.unreadable(path, error)
    with file:
        part = archive.Part(f"files/{path.parent.name}/{path.name}", os.fstat(file.fileno()).st_size, file)
        writer.add(part)
        return originals.mismatch(path, part.sha256())


def _refuse_existing(target: Path) -> None:
    if os.path.lexists(target):
        raise SetupError(f"{target} already exists. Choose another name, or remove it first.")
