"""Signing in with a mail's link or code.

Asking for the mail never looks at the accounts, so neither its answer nor its time can tell who has one.
Whatever depends on the account is said only to someone who has read the mail.
"""

import re

from msgspec.structs import replace

from trailkeep.access import policy
from trailkeep.access import rules as access_rules
from trailkeep.accounts import invitation_codes, inviting, managing, sessions, tickets
from trailkeep.allowances.rates import Rate
from trailkeep.identity import addresses, tokens, users
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Browser, Caller
from trailkeep.identity.sql import USER_BY_EMAIL, User
from trailkeep.jobs import queue
from trailkeep.mail.letters import Letter
from trailkeep.storage.transaction import MINUTE, Transaction
from trailkeep_core.accounts import MailRequest, MailSent, Proof, SignedIn, TicketInfo
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Language

PER_MAIL_ADDRESS = Rate("mails_by_recipient", 5, "too_many_mails")
PER_NETWORK_ADDRESS = Rate("mails_by_address", 200, "too_many_mails")
# Browsers read "//host" and "/\host" as other sites, and drop tabs and line breaks before they do.
_ON_THIS_SITE = re.compile(r"/(?!/)[!-\[\]-~]{0,1000}")


def request(tx: Transaction, caller: Caller, write: MailRequest, language: Language, origin: str) -> MailSent:
    email = addresses.normalised(write.email)
    PER_NETWORK_ADDRESS.spend(tx, caller.address)
    PER_MAIL_ADDRESS.spend(tx, tokens.token_hash(email))
    return_to = write.return_to if write.return_to and _ON_THIS_SITE.fullmatch(write.return_to) else "/"
    ticket = tickets.issue(tx, "sign_in", email, return_to)
    letter = Letter(
        to=email,
        language=write.language or language,
        template="sign_in",
        facts={},
        origin=origin,
        ticket_id=ticket.id,
    )
    queue.add(tx, letter, ticket.ends_at, ticket.id)
    return MailSent(tickets.SIGN_IN_SECONDS // MINUTE)


def peek(tx: Transaction, caller: Caller, token: str) -> TicketInfo:
    return _describe(tx, caller, tickets.by_token(tx, caller.address, token))


def verify(tx: Transaction, caller: Caller, browser: Browser, proof: Proof) -> tuple[SignedIn, str]:
    """Gives the cookie too. A refusal spends nothing."""
    access_rules.take_turn(tx)
    if proof.token is not None:
        ticket = tickets.by_token(tx, caller.address, proof.token)
    elif proof.email is not None and proof.code is not None:
        ticket = tickets.by_code(tx, addresses.normalised(proof.email), proof.code)
    else:
        raise Problem("malformed_request", reason="Give either token, or email and code")
    if ticket.purpose == "set_up":
        raise Problem("link_wrong")
    effect, is_new = _describe(tx, caller, ticket).effect, False
    if effect == "needs_sign_in":
        raise Problem("sign_in_needed", email=ticket.email)
    if effect == "joins":
        me, cookie = identity.introduce(tx, identity.require(tx, caller), caller.cookie)
    else:
        account = tx.row(USER_BY_EMAIL, email=ticket.email)
        is_new = account is None
        user = users.locked(tx, account.id) if account else _register(tx, caller, ticket.email, proof)
        me, cookie = sessions.sign_in(
            tx, caller, browser, users.store(tx, replace(user, language=browser.language))
        )
    if ticket.purpose == "invitation":
        inviting.accept(tx, ticket, me.id)
    tickets.spend(tx, ticket)
    return SignedIn(me, ticket.return_to, ticket.resource_id, is_new), cookie


def _describe(tx: Transaction, caller: Caller, ticket: tickets.Ticket) -> TicketInfo:
    if ticket.purpose == "invitation":
        return inviting.describe(tx, caller, ticket)
    return TicketInfo(purpose=ticket.purpose, email=ticket.email, effect="signs_in")


def _register(tx: Transaction, caller: Caller, email: str, proof: Proof) -> User:
    organisation_id = None
    if proof.invitation_code:
        organisation_id = invitation_codes.use(tx, caller.address, proof.invitation_code).organisation_id
    elif not policy.read(tx).open_registration:
        raise Problem("invitation_code_needed")
    account, present = (
        managing.create_account(tx, email, organisation_id=organisation_id),
        identity.find(tx, caller),
    )
    if present and present.role == "guest":
        return replace(account, name=present.name, colour=present.colour)
    return account
