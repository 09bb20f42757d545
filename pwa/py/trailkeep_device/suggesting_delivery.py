"""One try at sending a contribution. Its id is made on the device, so a repeat never makes a second one."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from trailkeep_core.contributions import Contribution
from trailkeep_core.problems import Problem
from trailkeep_device import people, suggesting
from trailkeep_device.device import Device
from trailkeep_device.records import FILES, Transaction
from trailkeep_device.tables import SUGGESTIONS, Suggestion


async def deliver(device: Device, asked: Suggestion, on_progress: Callable[[int], None]) -> None:
    """Sends the input as it was when the person asked. What they have typed since stays unsent."""
    if await device.records.get(SUGGESTIONS, asked.id) is None:
        return  # Discarded meanwhile, or sent by another window.
    try:
        suggesting.check(asked.write)
        await people.ensure_session(device)
        if (await _write(device, asked, on_progress)).id != asked.id:
            raise device.server.unanswered()
    except Problem as problem:
        if problem.code != "offline":
            await device.records.update(SUGGESTIONS, asked.id, partial(replace, refusal=problem.details))
        raise
    await device.records.run(_settle, asked)


async def _write(device: Device, asked: Suggestion, on_progress: Callable[[int], None]) -> Contribution:
    put = partial(device.server.ask, Contribution, "PUT", f"/api/contributions/{asked.id}", asked.write)
    photo = asked.write.photo
    try:
        return await put()
    except Problem as problem:
        if problem.code != "files_missing" or not photo:
            raise
    size = await device.records.get(FILES, photo)
    if size is None:
        raise Problem("file_lost")
    await device.server.put_file(f"/api/contribution_photos/{photo}", photo, size)
    on_progress(size)
    return await put()


async def _settle(tx: Transaction, sent: Suggestion) -> None:
    if (await tx.require(SUGGESTIONS, sent.id)).write == sent.write:
        await suggesting.remove(tx, sent.id)
