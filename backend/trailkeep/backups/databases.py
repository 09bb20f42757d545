"""A database as a whole, seen from outside the server."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from sqlalchemy import Connection, Dialect, inspect

from trailkeep.backups.postgres import WholePostgres
from trailkeep.backups.sqlite import WholeSqlite
from trailkeep.settings import Settings, SetupError
from trailkeep.storage import migrate
from trailkeep.storage.location import database_url, is_sqlite
from trailkeep.storage.schema import resources, server


class Database(Protocol):
    dialect: Dialect

    def exists(self) -> bool: ...

    def snapshot(self) -> AbstractContextManager[Connection]:
        """For reading. It holds up no writer."""

    def damage(self) -> list[str]:
        """What the database itself can tell is wrong with its pages and indexes."""

    def refuse_if_served(self) -> None:
        """Notices servers on other machines, whose file locks do not reach here."""

    def copy_raw(self, folder: Path) -> Path | None:
        """Saves what ``replacing`` would destroy, where that cannot be read as Trailkeep's tables."""

    def replacing(self) -> AbstractContextManager[Connection]:
        """An empty database, which takes this one's place in a single step if all goes well."""


def of(settings: Settings) -> Database:
    url = database_url(settings)
    return WholeSqlite(Path(str(url.database))) if is_sqlite(url) else WholePostgres(url)


def existing(settings: Settings) -> Database:
    database = of(settings)
    if not settings.data.is_dir():
        raise SetupError(f"The data folder {settings.data} does not exist. Give the server's --data.")
    if not database.exists():
        raise SetupError(
            f"There is no database at {database_url(settings).database}. "
            "Give the server's --data and --database."
        )
    return database


def own_revision(connection: Connection) -> str | None:
    """None if the database holds nothing of Trailkeep's. Other programs use Alembic too."""
    revision = migrate.revision_of(connection)
    if revision and not {server.name, resources.name} <= set(inspect(connection).get_table_names()):
        raise SetupError("The database belongs to another program. Give the server's --database.")
    return revision


def required_revision(connection: Connection) -> str:
    revision = own_revision(connection)
    if revision is None:
        raise SetupError("The database holds no Trailkeep data. Give the server's --database.")
    migrate.refuse_newer(revision, "The database")
    return revision


def require_present_revision(connection: Connection) -> None:
    if (revision := required_revision(connection)) != migrate.revisions()[0]:
        raise SetupError(
            f"The database is from an earlier release (schema revision {revision}). "
            "Start the server once, which upgrades it."
        )
