"""Passwords, which only admins and moderators have, so that a server with no mail can be run."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from unicodedata import normalize

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from msgspec.structs import replace

from trailkeep.access import rules as access_rules
from trailkeep.access.staff import STAFF
from trailkeep.accounts import sessions, tickets
from trailkeep.allowances.rates import Rate
from trailkeep.identity import addresses, tokens, users
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Browser, Caller
from trailkeep.identity.sql import USER_BY_EMAIL, User
from trailkeep.storage.transaction import Transaction
from trailkeep_core.accounts import PASSWORD_CHARACTERS, SignedIn
from trailkeep_core.problems import Problem

# The tighter limit is for one place, so that a stranger cannot easily lock an admin out.
PER_ACCOUNT_AND_ADDRESS = Rate("passwords_by_pair", 10, "too_many_tries")
PER_ACCOUNT = Rate("passwords_by_account", 100, "too_many_tries")
PER_ADDRESS = Rate("passwords_by_address", 200, "too_many_tries")

_HASHER = PasswordHasher()
_WORKER = ThreadPoolExecutor(1, "passwords")  # Each hash takes 64 MB.


async def hashed(password: str) -> str:
    least, most = PASSWORD_CHARACTERS
    if not least <= len(password) <= most:
        raise Problem("password_invalid", least=least, most=most)
    return await asyncio.get_running_loop().run_in_executor(
        _WORKER, _HASHER.hash, normalize("NFKC", password)
    )


async def matches(password_hash: str | None, password: str) -> bool:
    """Takes as long when there is no hash."""

    def check() -> bool:
        decoy = _decoy()
        try:
            return _HASHER.verify(password_hash or decoy, normalize("NFKC", password))
        except VerificationError:
            return False

    return await asyncio.get_running_loop().run_in_executor(_WORKER, check)


def begin_attempt(tx: Transaction, caller: Caller, typed_email: str) -> User | None:
    """Counts it before the check, so that guesses side by side get no further."""
    email = addresses.normalised(typed_email)
    PER_ADDRESS.spend(tx, caller.address)
    PER_ACCOUNT_AND_ADDRESS.spend(tx, _pair(caller, email))
    PER_ACCOUNT.spend(tx, tokens.token_hash(email))
    return tx.row(USER_BY_EMAIL, email=email)


def sign_in(tx: Transaction, caller: Caller, browser: Browser, checked: User) -> tuple[SignedIn, str]:
    access_rules.take_turn(tx)
    user = tx.row(USER_BY_EMAIL, email=checked.email)
    if user is None or user.password_hash != checked.password_hash:
        raise Problem("password_wrong")
    PER_ACCOUNT_AND_ADDRESS.forgive(tx, _pair(caller, user.email or ""))
    me, cookie = sessions.sign_in(tx, caller, browser, user)
    return SignedIn(me), cookie


def begin_change(tx: Transaction, caller: Caller) -> str | None:
    """The hash of the password that the caller has to know. Someone who has just signed in needs none."""
    user, session = _staff(tx, caller), identity.session_of(tx, caller)
    begin_attempt(tx, caller, user.email or "")
    return None if session and tx.now - session.created_at < tickets.SIGN_IN_SECONDS else user.password_hash


def change(tx: Transaction, caller: Caller, browser: Browser, password_hash: str) -> tuple[SignedIn, str]:
    """Ends all of the caller's sessions, and gives this browser a new one."""
    access_rules.take_turn(tx)
    user = users.store(tx, replace(_staff(tx, caller), password_hash=password_hash))
    identity.end_sessions(tx, user.id)
    me, cookie = sessions.sign_in(tx, Caller("", caller.address), browser, user)
    caller.renewal_due = False
    return SignedIn(me), cookie


def _staff(tx: Transaction, caller: Caller) -> User:
    user = identity.require_locked(tx, caller)
    if user.role not in STAFF:
        raise Problem("staff_only")
    return user


def _pair(caller: Caller, email: str) -> str:
    return tokens.token_hash(f"{caller.address} {email}")


@cache
def _decoy() -> str:
    return _HASHER.hash(tokens.new_key(8))
