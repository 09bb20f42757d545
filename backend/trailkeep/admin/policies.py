"""The settings that admins make."""

from msgspec.structs import asdict

from trailkeep.access import audit, policy
from trailkeep.admin.authority import Asker, require_admin
from trailkeep.live.hub import WALKS
from trailkeep.sharing import pruning
from trailkeep.storage.transaction import Transaction
from trailkeep_core.wire import Policy

# A change to these can take access away.
PRUNING = {"policy.mode", "policy.reach_outside"}


def get(tx: Transaction, asker: Asker) -> Policy:
    require_admin(tx, asker)
    return policy.read(tx)


def change(tx: Transaction, asker: Asker, wanted: Policy) -> dict[str, int]:
    """Gives what went."""
    actor, changed = require_admin(tx, asker), differences(policy.read(tx), wanted)
    policy.store(tx, wanted)
    tx.changed.add(WALKS)  # Their pages lead to the map only while contributions are on.
    losses = asdict(pruning.prune(tx)) if PRUNING & changed.keys() else {}
    if changed:
        audit.record(tx, actor, "policy_changed", facts=changed, losses=losses)
    return losses


def differences(before: Policy, after: Policy) -> dict[str, str]:
    """The new values, spelt as in the form and keyed by their labels."""
    changed = (name for name in after.__struct_fields__ if getattr(before, name) != getattr(after, name))
    return {f"policy.{name}": str(getattr(after, name)).lower() for name in changed}
