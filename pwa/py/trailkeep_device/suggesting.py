"""Contributions to the public map: kept as they are typed, and listed until they are sent."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from trailkeep_core.contributions import ContributionWrite, Participation
from trailkeep_core.problems import Problem, ProblemDetails
from trailkeep_core.shapes import Point
from trailkeep_device.device import Device, form_claim
from trailkeep_device.people import remember
from trailkeep_device.records import FILES, Transaction
from trailkeep_device.server import BRIEF_S
from trailkeep_device.sweeping import sweep
from trailkeep_device.tables import AWAY_SUGGESTIONS, SUGGESTIONS, Suggestion, profile


class SuggestionForm(Struct, frozen=True):
    write: ContributionWrite | None  # None if nothing has been entered.
    era: int  # Whose form it is.


async def fetch_participation(device: Device) -> None:
    with suppress(Problem):
        told = await device.server.ask(Participation, "GET", "/api/participation", patience_s=BRIEF_S)
        await remember(device, participation=told)


async def suggestions(device: Device) -> list[Suggestion]:
    """Oldest first. One that the server is sure to refuse has that refusal already."""
    listed = []
    for suggestion in sorted((await device.records.all(SUGGESTIONS)).values(), key=lambda s: s.edited_at):
        try:
            check(suggestion.write)
            listed.append(suggestion)
        except Problem as problem:
            listed.append(replace(suggestion, refusal=problem.details))
    return listed


def check(write: ContributionWrite) -> None:
    if write.geometry == Point(()):
        raise Problem("not_on_map")
    write.checked()


async def open_suggestion(device: Device, suggestion_id: str) -> SuggestionForm:
    """One window at a time, so that neither overwrites the other's input."""
    if suggestion_id not in device.forms:
        claim = await device.claims.try_for(form_claim(suggestion_id))
        if claim is None:
            raise Problem("open_elsewhere")
        device.forms[suggestion_id] = claim

    async def read(tx: Transaction) -> SuggestionForm:
        kept = await tx.get(SUGGESTIONS, suggestion_id)
        return SuggestionForm(kept.write if kept else None, (await profile(tx)).era)

    return await device.records.run(read)


async def keep_suggestion(
    device: Device, suggestion_id: str, era: int, write: ContributionWrite, photo_size: int | None = None
) -> ProblemDetails | None:
    """``photo_size`` comes with a staged photo. Gives storage's refusal, if the input is only in memory."""

    async def keep(tx: Transaction) -> None:
        if write.photo and photo_size is not None:
            await tx.put(FILES, write.photo, photo_size)
        kept, away = await tx.get(SUGGESTIONS, suggestion_id), await tx.get(AWAY_SUGGESTIONS, suggestion_id)
        typed = Suggestion(id=suggestion_id, write=write, edited_at=device.host.now())
        if era == (await profile(tx)).era:
            await tx.put(SUGGESTIONS, suggestion_id, typed)
        elif away:
            await tx.put(AWAY_SUGGESTIONS, suggestion_id, replace(away, suggestion=typed))
        else:
            raise Problem("identity_changed")
        if kept and kept.write.photo not in (None, write.photo):
            await sweep(tx)

    await device.records.run(keep)
    return device.records.failure


async def close_suggestion(device: Device, suggestion_id: str) -> None:
    if claim := device.forms.pop(suggestion_id, None):
        await claim.release()


async def discard_suggestion(device: Device, suggestion_id: str) -> None:
    """The page asks first."""
    async with device.undisturbed(suggestion_id):
        await device.records.run(remove, suggestion_id)


async def remove(tx: Transaction, suggestion_id: str) -> None:
    await tx.delete(SUGGESTIONS, suggestion_id)
    await sweep(tx)


COMMANDS = (
    *(fetch_participation, suggestions),
    *(open_suggestion, keep_suggestion, close_suggestion, discard_suggestion),
)
