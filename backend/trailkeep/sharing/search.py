"""Looks through what the caller can reach, so its cost does not depend on what others have."""

from collections import defaultdict

from msgspec import Struct, json

from trailkeep.access import rules as access_rules
from trailkeep.identity.rules import Caller
from trailkeep.sharing import sql
from trailkeep.storage.expressions import packed
from trailkeep.storage.transaction import Transaction
from trailkeep_core import searching
from trailkeep_core.sharing import Found

STATIONS_NAMED = 5


class _Titled(Struct, frozen=True):
    title: str


def find(tx: Transaction, caller: Caller, query: str) -> list[Found]:
    """The last changed first. With no words, everything."""
    terms = searching.terms(query)
    kinds = {access.resource_id: access.kind for access in access_rules.reachable(tx, caller, None)}
    ids, stations = packed(kinds), defaultdict[str, list[str]](list)
    for row in tx.rows(sql.STATION_MATCHES, ids=ids, term=terms[0]) if terms else []:
        if len(stations[row.route_id]) < STATIONS_NAMED and all(term in row.folded_title for term in terms):
            stations[row.route_id].append(json.decode(row.content, type=_Titled).title)
    return [
        Found(row.id, kinds[row.id], row.title, sorted(stations[row.id]))
        for row in tx.rows(sql.SEARCHED, ids=ids)
        if stations[row.id] or all(term in row.folded_text for term in terms)
    ]
