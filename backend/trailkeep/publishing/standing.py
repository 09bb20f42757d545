"""Reads and writes how things stand between a route and the public."""

from msgspec import json

from trailkeep.live.hub import WALKS
from trailkeep.publishing import sql
from trailkeep.storage.transaction import Transaction
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Publication


def of_route(tx: Transaction, route_id: str) -> sql.Standing:
    standing = tx.row(sql.STANDING, id=route_id)
    if standing is None:
        raise Problem("not_found")
    return standing


def publication(standing: sql.Standing) -> Publication:
    return json.decode(standing.content or "{}", type=Publication)


def store(tx: Transaction, standing: sql.Standing, new: Publication, source_id: str | None = None) -> None:
    """The route's row has to be locked."""
    content, live = json.encode(new).decode(), new.edition if new.live else None
    tx.run(sql.ADD_PUBLICATION, route_id=standing.id, source_id=source_id, content=content)
    tx.run(sql.SET_PUBLICATION, route_id=standing.id, name=new.name, live=live, content=content)
    tx.changed.update([standing.id, standing.owner_id, *([WALKS] if new.name else [])])
