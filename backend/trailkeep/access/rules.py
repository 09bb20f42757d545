"""The one access model: a resource has a kind, an owner and grants, and each grant records its source."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from trailkeep.access import sql
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import SESSION_SECONDS, Caller
from trailkeep.storage.transaction import DAY, HOUR, Transaction
from trailkeep_core.editing import Editing, Stage, hindrance
from trailkeep_core.problems import Problem
from trailkeep_core.searching import folded
from trailkeep_core.sharing import Kind, SharedRole, Source
from trailkeep_core.wire import Role

R = TypeVar("R", bound=Role)

BY_CODE: Source = "code"
# A guest's resource goes to the trash when nobody has opened it for this long.
LAPSE_SECONDS = 365 * DAY
CODE_GRANT_SECONDS = 30 * DAY
# A grant's last use is written at most this often, so that reads stay reads.
NOTE_USE_AFTER = HOUR
_STRENGTH: dict[Role, int] = {"viewer": 0, "editor": 1, "owner": 2}


class Access(Struct, frozen=True, kw_only=True):
    """Proof that a user may reach a resource, with the resource's state when the unit of work began."""

    resource_id: str
    kind: Kind
    user_id: str
    role: Role
    owner_id: str
    epoch: str
    version: int
    active_at: float
    stage: Stage
    editing: Editing
    sending_until: float
    exempt: bool = False  # From the quota.

    def allows(self, role: Role) -> bool:
        return is_at_least(self.role, role)

    def require_unhindered(self, creator_id: str | None) -> None:
        """For a change to what this person made. It comes after the replay: a receipt stays true."""
        is_own = creator_id == self.user_id
        if code := hindrance(self.stage, self.editing, is_owner=self.role == "owner", own_station=is_own):
            raise Problem(code)


def take_turn(tx: Transaction) -> None:
    """Whatever gives or takes access says so before it locks anything else, and so goes one at a time.

    Such changes depend on modes, organisations, teams and codes, which no one resource's row covers.
    """
    tx.take_turn("access")


def require(
    tx: Transaction, caller: Caller, resource_id: str, role: Role, kind: Kind | None = "route"
) -> Access:
    access = find(tx, caller, resource_id, kind)
    if access is None:
        raise Problem("not_found")
    if not access.allows(role):
        raise Problem("forbidden")
    return access


def find(tx: Transaction, caller: Caller, resource_id: str, kind: Kind | None = "route") -> Access | None:
    """Counts as a use of the grant. In a write, no other writer gets at the resource until the commit."""
    # A statement of its own: a join that had waited for the row would still see the grants from before.
    if not lock_resource(tx, resource_id):
        return None
    claims = tx.rows(sql.CLAIMS, id=resource_id, session=caller.session, used_since=tx.now - SESSION_SECONDS)
    access = _access(claims, tx.now)
    if access is None or kind not in (None, access.kind):
        return None
    caller.recognised(tx, claims[0].session_used_at)
    for claim in claims:
        _note_use(tx, claim)
    if tx.now - claims[0].opened_at >= DAY:
        tx.note(lambda writer: writer.run(sql.SET_OPENED, id=resource_id, opened_at=writer.now))
    return access


def reachable(tx: Transaction, caller: Caller, kind: Kind | None) -> list[Access]:
    """Seeing something in a list is no use of it."""
    person = identity.find(tx, caller)
    if person is None:
        return []
    by_resource = defaultdict(list)
    session = {"session": caller.session, "used_since": tx.now - SESSION_SECONDS}
    for claim in tx.rows(sql.ALL_CLAIMS, user_id=person.id, **session):
        if kind in (None, claim.kind):
            by_resource[claim.id].append(claim)
    return [access for claims in by_resource.values() if (access := _access(claims, tx.now))]


def role_for(tx: Transaction, resource_id: str, user_id: str) -> Role | None:
    return role_of(tx.rows(sql.USERS_CLAIMS, id=resource_id, user_id=user_id), tx.now)


def in_owners_place(tx: Transaction, resource_id: str, owner_id: str, user_id: str) -> Access:
    """For one change that staff make, or that must not be refused. The caller has checked the right to."""
    access = _access(tx.rows(sql.USERS_CLAIMS, id=resource_id, user_id=owner_id), tx.now)
    assert access
    return replace(access, user_id=user_id, exempt=True)


def holders(tx: Transaction, resource_id: str) -> dict[str, dict[Source, SharedRole]]:
    """Everyone with access but the owner, the earliest first, with what each source gives them."""
    by_user = defaultdict(list)
    for claim in tx.rows(sql.HOLDERS_CLAIMS, id=resource_id):
        if claim.user_id != claim.owner_id:
            by_user[claim.user_id].append(claim)
    return {user_id: given for user_id, claims in by_user.items() if (given := _sources(claims, tx.now))}


def create(tx: Transaction, owner_id: str, resource_id: str, kind: Kind) -> bool:
    """False if the id is taken."""
    times = {"changed_at": tx.now, "active_at": tx.now, "opened_at": tx.now, "trashed_at": None}
    people = {"owner_id": owner_id, "changed_by": owner_id, "heir_id": None}
    blank = {"version": 0, "stage": "draft", "editing": "everything", "title": "", "folded_text": ""}
    is_new = tx.run(sql.ADD_RESOURCE, id=resource_id, kind=kind, **times, **people, **blank)
    if tx.value(sql.WAS_ERASED, id=resource_id):
        raise Problem("not_found")
    tx.changed.add(owner_id)
    return bool(is_new)


def set_title(tx: Transaction, resource_id: str, title: str, description: str) -> None:
    tx.run(sql.SET_TITLE, id=resource_id, title=title, folded_text=folded(f"{title} {description}"))


def grant(
    tx: Transaction,
    resource_id: str,
    user_id: str,
    source: Source,
    role: SharedRole,
    ends_at: float | None = None,
) -> None:
    """Replaces what this source gave before."""
    tx.run(sql.DROP_GRANT, resource_id=resource_id, user_id=user_id, source=source)
    tx.put(sql.ADD_GRANT, sql.Grant(resource_id, user_id, source, role, tx.now, tx.now, ends_at, 0))
    tx.changed.update([resource_id, user_id])


def lock_resource(tx: Transaction, resource_id: str) -> bool:
    return tx.lock(sql.LOCK_RESOURCE, id=resource_id)


def set_sending(tx: Transaction, access: Access, until: float) -> None:
    """Until then, the user's grants are not withdrawn along with everyone else's."""
    tx.run(sql.SET_SENDING, resource_id=access.resource_id, user_id=access.user_id, sending_until=until)


def role_of(claims: list[sql.Claim], now: float) -> Role | None:
    """The highest role that any source gives."""
    if any(claim.owner_id == claim.user_id for claim in claims):
        return "owner"
    return highest(_sources(claims, now).values())


def highest(roles: Iterable[R]) -> R | None:
    return max(roles, key=_STRENGTH.__getitem__, default=None)


def is_at_least(role: Role | None, needed: Role) -> bool:
    return role is not None and _STRENGTH[role] >= _STRENGTH[needed]


def _sources(claims: list[sql.Claim], now: float) -> dict[Source, SharedRole]:
    given = {
        claim.source: claim.role for claim in claims if claim.source and claim.role and _stands(claim, now)
    }
    if claims and claims[0].team_role:
        given["team"] = claims[0].team_role
    return given


def _access(claims: list[sql.Claim], now: float) -> Access | None:
    role = role_of(claims, now)
    if role is None:
        return None
    first = claims[0]
    return Access(
        resource_id=first.id,
        kind=first.kind,
        user_id=first.user_id,
        role=role,
        owner_id=first.owner_id,
        epoch=first.epoch,
        version=first.version,
        active_at=first.active_at,
        stage=first.stage,
        editing=first.editing,
        sending_until=max(claim.sending_until or 0 for claim in claims),
    )


def _stands(claim: sql.Claim, now: float) -> bool:
    if claim.ends_at is not None and claim.ends_at <= now:
        return False
    return claim.used_at is not None and (claim.source != BY_CODE or now - claim.used_at < CODE_GRANT_SECONDS)


def _note_use(tx: Transaction, claim: sql.Claim) -> None:
    if claim.used_at is not None and tx.now - claim.used_at >= NOTE_USE_AFTER and _stands(claim, tx.now):
        grant = {"resource_id": claim.id, "user_id": claim.user_id, "source": claim.source}
        tx.note(lambda writer: writer.run(sql.USE_GRANT, **grant, used_at=writer.now))
