"""Saves a route's own fields: title, description, path, language and translations."""

from msgspec import UNSET, Struct, json
from msgspec.structs import replace

from trailkeep.access import policy, receipts
from trailkeep.access import rules as access_rules
from trailkeep.access.receipts import Operation
from trailkeep.access.rules import Access
from trailkeep.allowances import quota
from trailkeep.allowances.rates import Rate
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.identity.sql import User
from trailkeep.routes import activity, sql, versions
from trailkeep.routes.reading import revision
from trailkeep.storage.transaction import Transaction
from trailkeep_core.content import RouteContent, check_languages
from trailkeep_core.geometry import pack_path
from trailkeep_core.problems import Code, Problem
from trailkeep_core.translations import all_words
from trailkeep_core.wire import Receipt, RouteFields, RouteWrite

ROUTES_PER_USER = Rate("routes_by_user", 60)
ROUTES_PER_ADDRESS = Rate("routes_by_address", 600)


class PackedWrite:
    """A write with its paths checked and packed, which takes too long to do while others wait to write."""

    def __init__(self, write: RouteWrite) -> None:
        self.paths: dict[str, bytes] = {}
        self._changes: list[dict[str, object]] = []
        self._refusal: Problem | None = None
        try:
            versions.check_set_aside(write.set_aside)
            self._changes = [self._pack(fields) for fields in (write, *write.set_aside)]
        except Problem as refusal:
            self._refusal = refusal  # Its turn comes after access, replay and revision.

    def applied_to(self, before: RouteContent) -> list[RouteContent]:
        """What is to be saved, followed by what is set aside."""
        if self._refusal:
            raise self._refusal
        return [replace(before, **changes).normalised() for changes in self._changes]

    def _pack(self, fields: RouteFields) -> dict[str, object]:
        changes: dict[str, object] = {"title": fields.title}
        for name in ("description", "language", "translations"):
            if (value := getattr(fields, name)) is not UNSET:
                changes[name] = value
        check_languages(fields.translations or ())
        if fields.path is not UNSET:
            changes["path"] = None
            if packed := pack_path(fields.path or []):
                summary, points = packed
                changes["path"] = summary
                self.paths[summary.sha256] = points
        return changes


class _Before(Struct, frozen=True):
    content: RouteContent = RouteContent(title="")
    stamps: str | None = None


def create(
    tx: Transaction, caller: Caller, route_id: str, operation: Operation, write: PackedWrite
) -> Receipt:
    owner = identity.require_locked(tx, caller)
    is_new = access_rules.create(tx, owner.id, route_id, "route")
    access = access_rules.require(tx, caller, route_id, "editor")
    if receipt := receipts.replay(tx, access, operation):
        return receipt
    if not is_new:
        raise Problem("stale")
    require_may_own(tx, owner, "account_needed")
    ROUTES_PER_USER.spend(tx, owner.id)
    ROUTES_PER_ADDRESS.spend(tx, caller.address)
    tx.put(sql.ADD_ROUTE, sql.RouteRow(0, 0, "", "", ""), id=route_id)
    return _save(tx, access, operation, write, _Before())


def require_may_own(tx: Transaction, user: User, refusal: Code) -> None:
    if user.role == "guest" and not policy.read(tx).guests_upload:
        raise Problem(refusal)


def update(
    tx: Transaction,
    caller: Caller,
    route_id: str,
    operation: Operation,
    loaded: str | None,
    write: PackedWrite,
) -> Receipt:
    """``loaded`` is the revision that the write builds on."""
    access = access_rules.require(tx, caller, route_id, "editor")
    if receipt := receipts.replay(tx, access, operation):
        return receipt
    access.require_unhindered(None)
    if loaded is None:
        raise Problem("precondition_required", header="If-Match")
    [row] = tx.rows(sql.ROUTE, id=route_id)
    if loaded != revision(access.epoch, row.version):
        raise Problem("stale")
    return _save(
        tx, access, operation, write, _Before(json.decode(row.content, type=RouteContent), row.stamps)
    )


def _save(
    tx: Transaction, access: Access, operation: Operation, write: PackedWrite, before: _Before
) -> Receipt:
    route_id = access.resource_id
    content, *set_aside = write.applied_to(before.content)
    content.check()
    for sha256, points in write.paths.items():
        if tx.run(sql.ADD_PATH, route_id=route_id, sha256=sha256, points=points):
            quota.charge(tx, access.owner_id, len(points))
    version = activity.record_save(tx, access)
    stored = versions.as_json(content)
    versions.keep(tx, access, version, None, "saved", stored, set_aside)
    stamps = versions.restamp(tx, access, before.stamps, before.content, content)
    tx.run(sql.SET_ROUTE, id=route_id, version=version, stamps=stamps, content=stored)
    access_rules.set_title(tx, route_id, content.title, " ".join(all_words(content)[1:]))
    receipt = Receipt(
        operation=operation.key,
        id=route_id,
        epoch=access.epoch,
        version=version,
        saved_at=tx.now,
        revision=revision(access.epoch, version),
    )
    return receipts.issue(tx, access, operation, receipt)
