"""Who changed what: a version for every write, and a stamp on every field."""

from collections.abc import Sequence
from typing import Literal, TypeAlias, TypeVar

from msgspec import Struct, json

from trailkeep.access.rules import Access
from trailkeep.allowances import quota
from trailkeep.identity.directory import Directory
from trailkeep.routes import sql
from trailkeep.storage.transaction import Transaction
from trailkeep_core import limits
from trailkeep_core.content import RouteContent, StationContent, differing, parts
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Stamp

Content = TypeVar("Content", RouteContent, StationContent)
_Stamps: TypeAlias = dict[str, tuple[str, float]]  # By field: the author's id, and the time.

# What a version takes beyond its content: its row, its receipt and their index entries.
ROW_BYTES = 500
_STAMPS = json.Decoder(_Stamps)


def as_json(content: Struct) -> str:
    return json.encode(content).decode()


def check_set_aside(entries: Sequence[object]) -> None:
    if len(entries) > limits.SET_ASIDE:
        raise Problem("malformed_request", reason=f"At most {limits.SET_ASIDE} entries - at `$.set_aside`")


def keep(
    tx: Transaction,
    access: Access,
    version: int,
    station_id: str | None,
    kind: Literal["saved", "removed"],
    content: str,
    set_aside: Sequence[Struct] = (),
) -> None:
    contents = [content, *map(as_json, set_aside)]
    # An owner who has run out of space can still tidy up.
    count = quota.overdraw if kind == "removed" or access.exempt else quota.charge
    count(tx, access.owner_id, sum(len(entry.encode()) + ROW_BYTES for entry in contents))
    for place, entry in enumerate(contents):
        tx.run(
            sql.ADD_VERSION,
            route_id=access.resource_id,
            version=version,
            place=place,
            station_id=station_id,
            kind="set_aside" if place else kind,
            author_id=access.user_id,
            at=tx.now,
            content=entry,
        )


def restamp(tx: Transaction, access: Access, stamps: str | None, before: Content, after: Content) -> str:
    """Stamps the fields that differ. Something new, which has no stamps yet, gets them on all."""
    known = _STAMPS.decode(stamps) if stamps else {}
    for name in differing(after, before) if known else parts(after):
        known[name] = access.user_id, tx.now
    return json.encode(known).decode()


def authors(stamps: str) -> set[str]:
    return {author_id for author_id, _ in _STAMPS.decode(stamps).values()}


def read_stamps(stamps: str, people: Directory) -> dict[str, Stamp]:
    return {
        field: Stamp(people[author_id].name, at, people[author_id].mine)
        for field, (author_id, at) in _STAMPS.decode(stamps).items()
    }
