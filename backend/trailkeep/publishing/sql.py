from sqlalchemy import Text, bindparam, delete, insert, null, select, union_all, update

from trailkeep.storage.expressions import contains
from trailkeep.storage.schema import (
    edition_parts,
    editions,
    erased_files,
    files,
    publications,
    resources,
    routes,
    signs,
    stations,
    versions,
    walk_names,
)
from trailkeep.storage.statements import Query, Row, Scalar, Statement, columns, given, matching

# Publications


class Standing(Row, frozen=True):
    """A route that is not in the trash, with its publication if it has one."""

    id: str
    owner_id: str
    title: str
    live: int | None
    content: str | None


_standing = (
    select(*resources.c["id", "owner_id", "title"], *publications.c["live", "content"])
    .select_from(resources.outerjoin(publications))
    .where(resources.c.trashed_at.is_(None))
)
_update_publication = update(publications).where(matching(publications, "route_id"))
public_routes = (
    select(publications.c.route_id)
    .join_from(publications, resources)
    .where(publications.c.live.is_not(None), resources.c.trashed_at.is_(None))
)

STANDING = Query(Standing, _standing.where(matching(resources, "id")))
STANDING_BY_NAME = Query(Standing, _standing.where(matching(publications, "name")))
COPIES = Query(
    Standing, _standing.where(matching(publications, "source_id"), matching(resources, "owner_id"))
)
NAME_HOLDER = Scalar(str, select(publications.c.route_id).where(matching(publications, "name")))
CLAIM_NAME = Statement(insert(walk_names).values(given("name")), unless_present=True)
ADD_PUBLICATION = Statement(
    insert(publications).values(**given("route_id", "source_id", "content"), card="", folded_text=""),
    unless_present=True,
)
SET_PUBLICATION = Statement(_update_publication.values(given("name", "live", "content")))
SET_CARD = Statement(_update_publication.values(given("card", "folded_text")))
SET_STAGE = Statement(update(resources).where(matching(resources, "id")).values(given("stage")))
LEAVE_STAGE = Statement(
    update(resources)
    .where(matching(resources, "id"), resources.c.stage == bindparam("left"))
    .values(stage="draft")
)

# Editions


class Edition(Row, frozen=True):
    id: str
    route_id: str
    number: int
    credit: str
    submitted_at: float
    approved_at: float | None


class Part(Row, frozen=True):
    station_id: str | None
    content: str


_editions = select(*columns(editions, Edition))
_is_waiting = editions.c.approved_at.is_(None)
_saved_stations = select(stations.c.version, stations.c.id, stations.c.content).where(
    matching(stations, "route_id"), ~stations.c.removed
)
_saved = union_all(
    _saved_stations,
    select(routes.c.version, null(), routes.c.content).where(routes.c.id == bindparam("route_id")),
).subquery()

EDITION = Query(Edition, _editions.where(matching(editions, "id")))
EDITIONS = Query(Edition, _editions.where(matching(editions, "route_id")).order_by(editions.c.number))
ADD_EDITION = Statement(insert(editions))
ADD_PARTS = Statement(
    insert(edition_parts).from_select(
        ["edition_id", "version"], select(bindparam("id", type_=Text), _saved.c.version)
    )
)
APPROVE = Statement(update(editions).where(matching(editions, "id")).values(given("approved_at")))
DROP_WAITING = Statement(delete(editions).where(matching(editions, "route_id"), _is_waiting))
SAVED_PARTS = Query(Part, select(_saved.c.id.label("station_id"), _saved.c.content))
PARTS = Query(
    Part,
    select(*columns(versions, Part))
    .join_from(edition_parts, versions, versions.c.version == edition_parts.c.version)
    .where(matching(edition_parts, "edition_id"), matching(versions, "route_id"), versions.c.place == 0),
)

# Signs


class Sign(Row, frozen=True):
    short: str
    route_id: str
    station_id: str


_signs = select(*columns(signs, Sign))

SIGN = Query(Sign, _signs.where(matching(signs, "short")))
SIGNS = Query(Sign, _signs.where(matching(signs, "route_id")))
ADD_SIGN = Statement(insert(signs), unless_present=True)

# Erasing a file


class Mention(Row, frozen=True):
    version: int
    place: int
    content: str


MENTIONS = Query(
    Mention,
    select(*columns(versions, Mention)).where(
        matching(versions, "route_id"),
        versions.c.station_id.is_not(None),
        contains(versions.c.content, "sha256"),
    ),
)
REWRITE = Statement(
    update(versions).where(matching(versions, "route_id", "version", "place")).values(given("content"))
)
DROP_FILE = Scalar(int, delete(files).where(matching(files, "route_id", "sha256")).returning(files.c.length))
ADD_ERASED_FILE = Statement(insert(erased_files), unless_present=True)
