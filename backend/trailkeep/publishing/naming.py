"""The addresses of a walk and its stations. They are printed on signs, so each is given once and kept."""

import re
import secrets
from itertools import count

from trailkeep.publishing import sql
from trailkeep.publishing.walks import Walk
from trailkeep.storage.transaction import Transaction
from trailkeep_core.searching import folded

SHORT_LENGTH = 6
# No vowels, so that it spells no word, and no two characters that look alike on a weathered sign.
_SHORT_ALPHABET = "23456789bcdfghjkmnpqrtvwxz"
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def claim_name(tx: Transaction, title: str) -> str:
    stem = (
        "-".join(re.findall("[a-z0-9]+", folded(title.lower().translate(_UMLAUTS))))[:60].strip("-") or "walk"
    )
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if tx.run(sql.CLAIM_NAME, name=name))


def put_up_signs(tx: Transaction, walk: Walk) -> None:
    for stop in walk.stops:
        while stop.short is None and not tx.put(sql.ADD_SIGN, sql.Sign(_short(), walk.route_id, stop.id)):
            pass


def _short() -> str:
    return "".join(secrets.choice(_SHORT_ALPHABET) for _ in range(SHORT_LENGTH))
