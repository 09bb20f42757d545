"""Finds public walks."""

from itertools import zip_longest

from msgspec import json
from msgspec.structs import replace

from trailkeep.allowances.rates import Rate
from trailkeep.identity.rules import Caller
from trailkeep.publishing import sql as publishing_sql
from trailkeep.publishing import walks
from trailkeep.publishing.catalogue import Card
from trailkeep.routes.sql import PATH
from trailkeep.storage.transaction import Transaction
from trailkeep.walks import sql
from trailkeep.walks.thinning import Line, thinned
from trailkeep_core.geometry import Path
from trailkeep_core.problems import Problem
from trailkeep_core.searching import terms
from trailkeep_core.wire import Publication

PATH_POINTS = 4_000
SITES = Rate("static_sites", 10)
_CARD = json.Decoder(Card)


def stamp_of_walk(tx: Transaction, name: str) -> sql.Stamp:
    stamp = tx.row(sql.STAMP_BY_NAME, name=name)
    if stamp is None:
        raise Problem("not_found", withdrawn=int(bool(tx.value(publishing_sql.NAME_HOLDER, name=name))))
    return stamp


def stamp_of_sign(tx: Transaction, short: str) -> sql.Stamp:
    stamp = tx.row(sql.STAMP_BY_SHORT, short=short)
    if stamp is None:
        raise Problem("not_found", withdrawn=int(bool(tx.row(publishing_sql.SIGN, short=short))))
    return stamp


def walk_of(tx: Transaction, stamp: sql.Stamp) -> walks.Walk:
    # All else only moves forwards. This can change and change back, which would leave it kept wrongly.
    allow_copies = json.decode(stamp.content, type=Publication).allow_copies
    return replace(walks.public(tx, stamp.name), allow_copies=allow_copies)


def path_of(tx: Transaction, route_id: str, sha256: str) -> list[Line]:
    return thinned(
        json.decode(tx.value(PATH, route_id=route_id, sha256=sha256) or b"[]", type=Path), PATH_POINTS
    )


def search(tx: Transaction, query: str) -> list[tuple[str, Card]]:
    """Names and cards. The longest words count, and all of them have to occur."""
    wanted = dict(zip_longest(sql.TERMS, terms(query)[: len(sql.TERMS)], fillvalue=""))
    return [(entry.name, _CARD.decode(entry.card)) for entry in tx.rows(sql.ENTRIES, **wanted)]


def admit_export(tx: Transaction, caller: Caller, route_id: str) -> list[str]:
    SITES.spend(tx, caller.address)
    return signs_of(tx, route_id)


def signs_of(tx: Transaction, route_id: str) -> list[str]:
    """All of the route's short addresses, those of removed stations too."""
    return [sign.short for sign in tx.rows(publishing_sql.SIGNS, route_id=route_id)]
