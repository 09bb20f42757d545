"""Clearing up after forms and sends: locks to give back, idle entries, files that nothing needs."""

from trailkeep_device import away, locks
from trailkeep_device.device import Device, form_claim, upkeep_claim
from trailkeep_device.inputs import recover_takes
from trailkeep_device.records import Transaction
from trailkeep_device.sweeping import sweep
from trailkeep_device.tables import AWAY, OUTBOX, Away


async def tidy_change(device: Device, change_id: str) -> None:
    async with device.alone(upkeep_claim(change_id)):
        change = await device.records.get(OUTBOX, change_id)
        if change is None or await device.in_use(change_id):
            return
        await recover_takes(device, change)
        if change.lock:
            await locks.release(device, change)
        await device.records.run(_drop_if_idle, change_id)


async def tidy(device: Device) -> None:
    """Finish what closed or crashed windows left, and what had to wait for signal."""
    for change in (await device.records.all(OUTBOX)).values():
        if change.lock or change.takes or not change.unsent:
            await tidy_change(device, change.id)
    if await device.records.all(AWAY):
        held = await device.claims.held()

        def is_idle(entry: Away) -> bool:
            return not entry.is_work and held.isdisjoint(map(form_claim, entry.changes))

        await device.records.run(away.discard, is_idle)
    await device.records.retry_unkept()


async def sweep_files(device: Device) -> None:
    await device.records.run(sweep, device.records.failure is not None)


async def _drop_if_idle(tx: Transaction, change_id: str) -> None:
    change = await tx.get(OUTBOX, change_id)
    if change and not (change.unsent or change.lock or change.takes):
        await tx.delete(OUTBOX, change_id)


COMMANDS = (tidy, sweep_files)
