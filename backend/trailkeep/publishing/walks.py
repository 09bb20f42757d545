"""A route as a visitor gets it: its own words and files, a credit line, and nothing about its makers."""

from msgspec import Struct, json

from trailkeep.access import rules as access_rules
from trailkeep.access.staff import require_staff
from trailkeep.identity.rules import Caller
from trailkeep.publishing import sql, standing
from trailkeep.storage.transaction import Transaction
from trailkeep_core.content import RouteContent, StationContent
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Origin

_STATION = json.Decoder(StationContent)


class Stop(Struct, frozen=True):
    id: str
    short: str | None  # Of /s/{short}. None until an edition with this station is approved.
    content: StationContent


class Walk(Struct, frozen=True, kw_only=True):
    route_id: str
    name: str | None
    number: int
    content: RouteContent
    stops: list[Stop]
    credit: str
    allow_copies: bool
    based_on: Origin | None
    approved_at: float | None

    def files(self) -> set[str]:
        """The photos and recordings. No other file of the route may be served with it."""
        return {sha256 for stop in self.stops for sha256 in stop.content.files()}


def public(tx: Transaction, name: str) -> Walk:
    found = tx.row(sql.STANDING_BY_NAME, name=name)
    if found is None or found.live is None:
        raise Problem("not_found")
    return of_edition(tx, next(e for e in tx.rows(sql.EDITIONS, route_id=found.id) if e.number == found.live))


def name_behind(tx: Transaction, short: str) -> str:
    """The public walk that a sign belongs to, even if its station has been removed since."""
    sign = tx.row(sql.SIGN, short=short)
    found = standing.of_route(tx, sign.route_id) if sign else None
    if found is None or found.live is None:
        raise Problem("not_found")
    return standing.publication(found).name or ""


def preview(tx: Transaction, caller: Caller, route_id: str) -> Walk:
    """The draft as it is saved now, for anyone who has access to it. Stations may be unplaced."""
    access_rules.require(tx, caller, route_id, "viewer")
    return of_draft(tx, route_id)


def under_review(tx: Transaction, caller: Caller, edition_id: str) -> Walk:
    """For staff: an edition that waits, or was approved. Never a draft."""
    require_staff(tx, caller)
    edition = tx.row(sql.EDITION, id=edition_id)
    if edition is None:
        raise Problem("not_found")
    return of_edition(tx, edition)


def of_draft(tx: Transaction, route_id: str) -> Walk:
    publication = standing.publication(standing.of_route(tx, route_id))
    edition = sql.Edition("", route_id, publication.edition + 1, publication.credit, tx.now, None)
    return _assemble(tx, edition, tx.rows(sql.SAVED_PARTS, route_id=route_id))


def of_edition(tx: Transaction, edition: sql.Edition) -> Walk:
    return _assemble(tx, edition, tx.rows(sql.PARTS, edition_id=edition.id, route_id=edition.route_id))


def _assemble(tx: Transaction, edition: sql.Edition, parts: list[sql.Part]) -> Walk:
    publication = standing.publication(standing.of_route(tx, edition.route_id))
    shorts = {sign.station_id: sign.short for sign in tx.rows(sql.SIGNS, route_id=edition.route_id)}
    [own] = [json.decode(part.content, type=RouteContent) for part in parts if part.station_id is None]
    stops = [
        Stop(part.station_id, shorts.get(part.station_id), _STATION.decode(part.content))
        for part in parts
        if part.station_id
    ]
    return Walk(
        route_id=edition.route_id,
        name=publication.name,
        number=edition.number,
        content=own,
        stops=sorted(stops, key=lambda stop: (stop.content.rank, stop.id)),
        credit=edition.credit,
        allow_copies=publication.allow_copies,
        based_on=publication.based_on,
        approved_at=edition.approved_at,
    )
