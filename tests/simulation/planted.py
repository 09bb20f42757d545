"""Bugs that the simulation has to catch. Each patches the real code, and names the check that it breaks."""

from functools import partial

from msgspec.structs import replace

from trailkeep.access import receipts
from trailkeep.backups import epochs
from trailkeep.routes import files, stations
from trailkeep_core.problems import Problem
from trailkeep_device import catching_up, commands, copies, operations, restores, sending
from trailkeep_device.changes import Change
from trailkeep_device.delivery import Delivery
from trailkeep_device.records import Transaction
from trailkeep_device.tables import OUTBOX

BUGS = {}


def breaks(rule):
    def register(plant):
        BUGS[plant] = rule
        return plant

    return register


@breaks("overwritten unseen")
def the_server_does_not_check_the_fingerprint(patch):
    require_current = stations._require_current

    def accept_any(tx, caller, target, row):
        return require_current(tx, caller, replace(target, fingerprint=(row and row.fingerprint) or ""), row)

    patch.setattr(stations, "_require_current", accept_any)


@breaks("overwritten unseen")
def the_device_does_not_compare(patch):
    patch.setattr(Change, "follows", lambda change, current: True)


@breaks("lost")
def the_outbox_is_cleared_before_the_receipt(patch):
    write = operations.write

    async def clear_and_write(device, change, operation):
        await device.records.update(OUTBOX, change.id, lambda stored: stored.received(operation))
        return await write(device, change, operation)

    patch.setattr(operations, "write", clear_and_write)


@breaks("lost")
def a_receipt_wipes_what_was_typed_during_the_send(patch):
    received = Change.received
    patch.setattr(Change, "received", lambda change, sent: replace(received(change, sent), mine=sent.content))


@breaks("repeat answered differently")
def the_server_does_not_check_for_a_replay(patch):
    patch.setattr(receipts, "replay", lambda tx, access, operation: None)
    patch.setattr(receipts, "issue", lambda tx, access, operation, receipt: receipt)


@breaks("applied twice")
def the_device_writes_again_what_the_server_has(patch):
    async def never_done(delivery, asked):
        stored = await delivery._device.records.get(OUTBOX, asked.id)
        return stored and stored.with_input_of(asked)

    patch.setattr(Delivery, "_still_to_send", never_done)


@breaks("lost")
def the_device_keeps_nothing_at_a_new_epoch(patch):
    async def keep_nothing(*_):
        pass

    patch.setattr(restores, "keep_what_is_missing", keep_nothing)


@breaks("not converged")
def the_device_ignores_a_new_epoch(patch):
    apply = copies._apply

    async def as_if_unchanged(tx, host, asked, changes, held):
        head = replace(changes.head, epoch=(asked and asked.epoch) or changes.head.epoch)
        await apply(tx, host, asked, replace(changes, head=head), held)

    patch.setattr(copies, "_apply", as_if_unchanged)


@breaks("not converged")
def a_restore_begins_no_new_epoch(patch):
    patch.setattr(epochs, "begin_new_epoch", lambda tx, replaced: None)


@breaks("saved without its file")
def the_server_does_not_wait_for_files(patch):
    patch.setattr(files, "missing", lambda *_: {})


@breaks("lost")
def input_is_called_kept_although_storage_refused_it(patch):
    patch.setattr(Transaction, "is_kept", lambda tx, table, key: True)


@breaks("sent unasked")
def catching_up_sends(patch):
    async def catch_up_and_send(device):
        await catching_up.catch_up(device)
        await sending.send(device)

    patch.setitem(commands.load(), "catch_up", catch_up_and_send)


@breaks("came back")
def a_change_to_a_removed_station_creates_it_again(patch):
    lock_and_compare = Delivery._lock_and_compare

    async def as_new(delivery, change):
        try:
            return await lock_and_compare(delivery, change)
        except Problem as problem:
            if problem.code != "station_removed" or change.removed:
                raise

    def create_anew(tx, access, target):
        row = tx.row(stations.sql.STATION, route_id=target.route_id, id=target.station_id)
        if row and row.removed and target.is_new:
            tx._cursor.execute("DELETE FROM stations WHERE id = :id", {"id": row.id})
        return None if row and row.removed else row

    patch.setattr(stations, "_find", create_anew)
    patch.setattr(Delivery, "_lock_and_compare", as_new)


@breaks("duplicated")
def a_new_station_gets_a_new_id_at_each_attempt(patch):
    write = operations.write

    async def write_or_rename(device, change, operation):
        try:
            return await write(device, change, operation)
        except Problem:
            if change.station_id and change.baseline is None:
                anew = partial(replace, station_id=device.host.new_id(), frozen=None)
                await device.records.update(OUTBOX, change.id, anew)
            raise

    patch.setattr(operations, "write", write_or_rename)
