"""The one-time link that makes a server's first admin."""

from uuid import uuid4

from msgspec.structs import replace
from sqlalchemy import insert

from trailkeep.access import rules as access_rules
from trailkeep.accounts import managing, sessions, tickets
from trailkeep.identity import addresses, users
from trailkeep.identity.rules import Browser, Caller
from trailkeep.identity.sql import USER_BY_EMAIL
from trailkeep.storage.schema import organisations
from trailkeep.storage.statements import Statement
from trailkeep.storage.transaction import Transaction
from trailkeep_core.accounts import SetUpWrite, SignedIn
from trailkeep_core.problems import Problem

_ADD_ORGANISATION = Statement(insert(organisations))


def offer(tx: Transaction, origin: str) -> str | None:
    """A new link, which ends the earlier ones. None if the server has an admin."""
    access_rules.take_turn(tx)
    if managing.count_admins(tx):
        return None
    tickets.withdraw_all(tx, "")
    return tickets.url(tx, tickets.issue(tx, "set_up", ""), origin)


def check(tx: Transaction, caller: Caller, token: str) -> tickets.Ticket:
    ticket = tickets.by_token(tx, caller.address, token)
    if ticket.purpose != "set_up":
        raise Problem("link_wrong")
    if managing.count_admins(tx):
        raise Problem("link_used")
    return ticket


def add_organisation(tx: Transaction, name: str) -> str:
    organisation_id = str(uuid4())
    tx.run(_ADD_ORGANISATION, id=organisation_id, name=name, created_at=tx.now)
    return organisation_id


def set_up(
    tx: Transaction,
    caller: Caller,
    browser: Browser,
    write: SetUpWrite,
    password_hash: str | None,
    server_name: str,
) -> tuple[SignedIn, str]:
    """The address may have signed in before. Whoever holds the link runs the server, so it needs no proof."""
    access_rules.take_turn(tx)
    tickets.spend(tx, check(tx, caller, write.token))
    email, name = addresses.normalised(write.email), users.checked_name(write.name)
    account = tx.row(USER_BY_EMAIL, email=email) or managing.create_account(
        tx, email, language=browser.language
    )
    managing.set_organisation(tx, account.id, add_organisation(tx, server_name))
    admin = replace(
        managing.set_role(tx, account.id, "admin"), name=name, password_hash=password_hash, active=True
    )
    me, cookie = sessions.sign_in(tx, caller, browser, users.store(tx, admin))
    return SignedIn(me), cookie
