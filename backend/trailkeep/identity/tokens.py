"""Secrets that people carry. The database holds only their SHA-256."""

import secrets
from base64 import urlsafe_b64encode
from hashlib import sha256

from trailkeep.allowances.rates import Rate
from trailkeep.storage.transaction import MINUTE, Space, Transaction
from trailkeep_core.problems import Problem

WRONG_PER_ADDRESS = Rate("wrong_links", 30, "too_many_tries", MINUTE)
# Crockford's, which has no two characters that look alike.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OIL", "011")


def token_hash(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def token_for(space: Space, row_id: str) -> str:
    """Derived, so that a waiting mail or a share dialog can have it although the database does not."""
    return urlsafe_b64encode(space.derive(f"token {row_id}")).decode().rstrip("=")


def digits_for(space: Space, row_id: str) -> str:
    """Not even a hash of these is stored, since a million guesses would undo it."""
    return f"{int.from_bytes(space.derive(f'digits {row_id}')) % 1_000_000:06}"


def new_key(groups: int) -> str:
    """For typing. Each group has 20 bits."""
    return "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(groups))


def key_hash(typed: str) -> str:
    return token_hash("".join(filter(str.isalnum, typed.upper().translate(_LOOKALIKES))))


def wrong(tx: Transaction, address: str, refusal: Problem) -> Problem:
    """Counts a guess. These secrets are too long to be guessed, so right ones can always pass."""
    WRONG_PER_ADDRESS.spend(tx, address)
    return tx.committing(refusal)
