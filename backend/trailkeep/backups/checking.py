"""Finds what is wrong with a server's data, and changes nothing."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack

from sqlalchemy import Connection, func, or_, select
from sqlalchemy.exc import DatabaseError

from trailkeep.backups import databases, occupancy, originals
from trailkeep.backups.failures import explained
from trailkeep.backups.route_check import RouteCheck
from trailkeep.backups.tables import streamed
from trailkeep.contributions.sql import COUNTED
from trailkeep.settings import Settings
from trailkeep.storage.files import FileStore
from trailkeep.storage.keeping import files_kept
from trailkeep.storage.schema import contributions, metadata, resources, server, users


def check(settings: Settings) -> Iterator[str]:
    """A sentence for each flaw."""
    database = databases.existing(settings)
    with explained("The check could not be made"), occupancy.shared(settings), ExitStack() as stack:
        files = FileStore(settings)
        stack.enter_context(files_kept(settings.data))
        listing = stack.enter_context(originals.listing())
        if damage := database.damage():  # Nothing that is read from it could be trusted.
            yield from (f"The database is damaged: {line}" for line in damage)
            return
        with database.snapshot() as connection:
            databases.require_present_revision(connection)
            try:
                yield from _links(connection)
                yield from _contents(connection)
                yield from _votes(connection)
                listing.fill(connection)
            except DatabaseError as error:
                yield f"The database cannot be read to its end: {error.orig}"
        yield from (flaw for name in listing if (flaw := originals.flaw(files.original(*name))))


def _links(connection: Connection) -> Iterator[str]:
    if (epochs := connection.scalar(select(func.count()).select_from(server))) != 1:
        yield f"The server has {epochs} epochs, and should have one."
    for table in metadata.sorted_tables:
        for key in table.foreign_keys:
            loose = select(func.count()).where(~select(key.column).where(key.column == key.parent).exists())
            if count := connection.scalar(loose.where(key.parent.is_not(None))):
                yield f"In the table {table}, {count} rows refer to {key.column.table} that do not exist."


def _contents(connection: Connection) -> Iterator[str]:
    stored = Counter[str]()
    for resource in streamed(connection, select(resources).where(resources.c.kind == "route")):
        route = RouteCheck(connection, resource.id, resource.version)
        yield from (f"Route {resource.id}: {flaw}" for flaw in route.flaws())
        stored[resource.owner_id] += route.stored_bytes
    for user in streamed(connection, select(users)):
        if user.stored_bytes != stored[user.id]:
            yield (
                f"User {user.id} is charged for {user.stored_bytes} bytes of quota, "
                f"but their routes hold {stored[user.id]}."
            )


def _votes(connection: Connection) -> Iterator[str]:
    differs = or_(*(contributions.c[name] != counted for name, counted in COUNTED.items()))
    for (contribution_id,) in streamed(connection, select(contributions.c.id).where(differs)):
        yield f"Contribution {contribution_id}: its counts do not match its votes."
