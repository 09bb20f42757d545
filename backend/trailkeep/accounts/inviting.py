"""Invitations by mail to a resource. The inviter never learns whether the address has an account."""

from typing import Literal

from trailkeep.access import policy
from trailkeep.access import rules as access_rules
from trailkeep.access.rules import Access
from trailkeep.accounts import tickets
from trailkeep.accounts.tickets import Ticket
from trailkeep.allowances.rates import Rate
from trailkeep.identity import addresses, tokens
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.identity.sql import USER, USER_BY_EMAIL
from trailkeep.jobs import queue
from trailkeep.mail.letters import Letter
from trailkeep.sharing import pruning, sql
from trailkeep.sharing.rules import by_owner, set_own_role
from trailkeep.storage.transaction import Transaction
from trailkeep_core.accounts import TicketInfo
from trailkeep_core.problems import Problem
from trailkeep_core.sharing import InvitationWrite
from trailkeep_core.wire import Language

# Apart from the sign-in mails, so that invitations cannot lock anyone out. A class can invite its teacher.
PER_RECIPIENT = Rate("invitations_by_recipient", 60, "too_many_mails")
PER_INVITER_AND_RECIPIENT = Rate("invitations_by_pair", 5, "too_many_mails")
PER_NETWORK_ADDRESS = Rate("invitations_by_address", 200, "too_many_mails")


@by_owner
def invite(
    tx: Transaction,
    access: Access,
    write: InvitationWrite,
    address: str,
    language: Language,
    origin: str | None,
) -> None:
    """``origin`` is None on a server with no mail."""
    [inviter], [resource] = tx.rows(USER, id=access.user_id), tx.rows(sql.RESOURCE, id=access.resource_id)
    policy.require_sharing(tx)
    if origin is None:
        raise Problem("no_mail")
    if inviter.email is None:
        raise Problem("account_needed")
    email = addresses.normalised(write.email)
    PER_NETWORK_ADDRESS.spend(tx, address)
    PER_INVITER_AND_RECIPIENT.spend(tx, tokens.token_hash(f"{inviter.id} {email}"))
    PER_RECIPIENT.spend(tx, tokens.token_hash(email))
    for earlier in tx.rows(sql.INVITATIONS, resource_id=resource.id, now=tx.now):
        if earlier.email == email:
            tickets.withdraw(tx, earlier.id)
    ticket = tickets.issue(tx, "invitation", email, resource_id=resource.id, role=write.role)
    pruning.prune(tx, inviter.id)
    if all(kept.id != ticket.id for kept in tx.rows(sql.INVITATIONS, resource_id=resource.id, now=tx.now)):
        raise Problem("invitee_outside", email=email)
    reader = tx.row(USER_BY_EMAIL, email=email)
    if reader:
        set_own_role(tx, resource.id, reader.id, write.role)
    letter = Letter(
        to=email,
        language=reader.language if reader else write.language or language,
        template=f"invitation_{write.role}",
        origin=origin,
        facts={"inviter": inviter.name, "inviter_email": inviter.email, "title": resource.title},
        ticket_id=ticket.id,
    )
    queue.add(tx, letter, ticket.ends_at, ticket.id)


@by_owner
def withdraw(tx: Transaction, access: Access, invitation_id: str) -> None:
    if any(
        each.id == invitation_id
        for each in tx.rows(sql.INVITATIONS, resource_id=access.resource_id, now=tx.now)
    ):
        tickets.withdraw(tx, invitation_id)


def describe(tx: Transaction, caller: Caller, ticket: Ticket) -> TicketInfo:
    [resource] = tx.rows(sql.RESOURCE, id=ticket.resource_id)
    if resource.trashed_at:
        raise Problem("link_wrong")
    account, present = tx.row(USER_BY_EMAIL, email=ticket.email), identity.find(tx, caller)
    effect: Literal["signs_in", "joins", "needs_sign_in"]
    if account is None:
        effect = "signs_in" if policy.read(tx).open_registration else "joins"
    elif present and present.id == account.id:
        effect = "joins"
    else:
        effect = "signs_in" if tx.now - ticket.created_at < tickets.SIGN_IN_SECONDS else "needs_sign_in"
    [owner] = tx.rows(USER, id=resource.owner_id)
    return TicketInfo(
        purpose="invitation",
        email=ticket.email,
        effect=effect,
        title=resource.title,
        inviter=owner.name,
        role=ticket.role,
    )


def accept(tx: Transaction, ticket: Ticket, user_id: str) -> None:
    [resource] = tx.rows(sql.RESOURCE, id=ticket.resource_id)
    if ticket.role and resource.owner_id != user_id:
        policy.require_reach(tx, resource.owner_id, user_id)
        set_own_role(tx, resource.id, user_id, ticket.role)
        access_rules.grant(tx, resource.id, user_id, "invitation", ticket.role)
