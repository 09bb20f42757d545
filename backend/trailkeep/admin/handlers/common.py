"""What the admin pages share."""

from contextlib import suppress
from functools import partial

from trailkeep.sharing.pruning import rehearsed
from trailkeep.storage.transaction import Transaction, Unit
from trailkeep.web import rendering
from trailkeep.web.call import Answer
from trailkeep.web.rendering import Visit

page = partial(rendering.page, refusal="admin/refusal.jinja")


class _MoreThanAgreed(Exception):
    pass


async def went_through(visit: Visit, change: Unit[dict[str, int]], agreed: int | None) -> bool:
    """Makes a change that gives what it removed, unless that is more than the admin has agreed to."""

    def within(most: int, tx: Transaction) -> None:
        if sum(change(tx).values()) > most:
            raise _MoreThanAgreed

    with suppress(_MoreThanAgreed):
        if agreed is not None:
            await visit.services.database.write(partial(within, agreed))
            return True
    return False


async def ask(
    visit: Visit, change: Unit[dict[str, int]], section: str, question: str, effects: list[str], back: str
) -> Answer:
    """Shows what the change would remove. Confirming sends the same form again, with ``agreed``."""
    losses = await rehearsed(visit.services.database, change)
    return await visit.render(
        "admin/confirm.jinja", section=section, question=question, effects=effects, losses=losses, back=back
    )
