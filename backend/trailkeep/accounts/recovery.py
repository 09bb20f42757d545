"""A guest's way to another browser. The key works any number of times, until a newer one is made."""

from msgspec.structs import replace

from trailkeep.access import rules as access_rules
from trailkeep.accounts import merging, sessions
from trailkeep.identity import rules as identity
from trailkeep.identity import tokens, users
from trailkeep.identity.rules import Browser, Caller
from trailkeep.identity.sql import USER_BY_RECOVERY_KEY, User
from trailkeep.storage.transaction import Transaction
from trailkeep_core.accounts import SignedIn
from trailkeep_core.problems import Problem


def make_key(tx: Transaction, caller: Caller) -> str:
    guest = identity.require_locked(tx, caller)
    if guest.role != "guest":
        raise Problem("guests_only")
    return give_key(tx, guest)


def give_key(tx: Transaction, guest: User) -> str:
    """The guest has to be locked."""
    key = tokens.new_key(6)
    users.store(tx, replace(guest, recovery_hash=tokens.key_hash(key)))
    return key


def recover(tx: Transaction, caller: Caller, browser: Browser, typed: str) -> tuple[SignedIn, str]:
    """An account stays who it is, and gets the guest's things."""
    access_rules.take_turn(tx)
    key = typed.rpartition("/")[2]  # The whole address may have been pasted.
    guest = tx.row(USER_BY_RECOVERY_KEY, recovery_hash=tokens.key_hash(key))
    if guest is None:
        raise tokens.wrong(tx, caller.address, Problem("recovery_key_wrong"))
    present = identity.find(tx, caller)
    if present and present.role != "guest":
        merging.merge(tx, guest.id, present.id)
        me, cookie = identity.introduce(tx, present, caller.cookie)
    else:
        me, cookie = sessions.sign_in(tx, caller, browser, guest)
    return SignedIn(me), cookie
