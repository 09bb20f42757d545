from sqlalchemy import func, select

from trailkeep.publishing.sql import public_routes
from trailkeep.storage.expressions import contains
from trailkeep.storage.schema import erased_files, publications, signs
from trailkeep.storage.statements import Query, Row, matching

TERMS = [f"term_{place}" for place in range(6)]


class Stamp(Row, frozen=True):
    """It differs whenever anything on a public walk's pages does."""

    name: str
    edition: int
    content: str
    erased: int


class Entry(Row, frozen=True):
    name: str
    card: str


_public = public_routes.with_only_columns(publications.c.name)
_erased = select(func.count()).where(erased_files.c.route_id == publications.c.route_id).scalar_subquery()
_stamp = _public.add_columns(
    publications.c.live.label("edition"), publications.c.content, _erased.label("erased")
)

STAMP_BY_NAME = Query(Stamp, _stamp.where(matching(publications, "name")))
STAMP_BY_SHORT = Query(
    Stamp, _stamp.join(signs, signs.c.route_id == publications.c.route_id).where(matching(signs, "short"))
)
ENTRIES = Query(
    Entry,
    _public.add_columns(publications.c.card)
    .where(*(contains(publications.c.folded_text, term) for term in TERMS))
    .order_by(publications.c.name),
)
