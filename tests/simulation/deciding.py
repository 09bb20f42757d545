"""A person at the list of unsent changes."""

from tests.simulation.editing import OpenForm
from tests.simulation.marks import REMOVAL, marks_of, marks_of_stored_change
from trailkeep_core.comparison import FileRow, LanguageRow, TextRow


async def send(tab, change_ids=None, take_over=None):
    tab.world.ledger.ask_to_send(tab.phone)
    report = await tab.window.do("send", change_ids, take_over)
    if report.stopped:
        tab.world.story.count("send: stopped", tab.window)
    for outcome in report.outcomes:
        code = outcome.problem.code if outcome.problem else "done"
        tab.world.story.count(f"send: {code}", tab.window, outcome.change_id)


async def clear_obstacle(tab, change):
    """Does what the list offers for it. Gives the lock to take over, if that is what it needs."""
    world, obstacle = tab.world, change.obstacle
    if obstacle.code == "stale":
        await _choose(tab, change)
    elif obstacle.code == "station_removed":
        world.story.count("person: kept as a new station")
        world.ledger.move(_marks_of_changes(tab, [change]))
        await tab.window.do("keep_as_new_station", change.id)
    elif obstacle.code == "file_lost":
        form = OpenForm(tab, await tab.window.do("open_form", change.route_id, change.station_id, change.id))
        try:
            await form.delete_file(obstacle.facts["sha256"])
        finally:
            await tab.window.do("close_form", change.id)
    return obstacle.lock_id


async def discard(tab, change):
    changes = [change]
    if change.station_id is None:
        [card] = [card for card in await tab.window.do("routes") if card.id == change.route_id]
        if card.place == "queued":  # The page says that the whole route goes.
            changes = [other for other in await tab.window.do("outbox") if other.route_id == card.id]
    tab.world.story.count("person: discarded")
    tab.world.ledger.give_up(tab.phone, _marks_of_changes(tab, changes))
    await tab.window.do("discard", change.id)


def _marks_of_changes(tab, views):
    marks = set()
    for view in views:
        marks |= marks_of(view.content) | marks_of_stored_change(tab.phone.disk, view.id)
    return marks


async def _choose(tab, change):
    world = tab.world
    table = await tab.window.do("compare", change.id)
    remove = table.removing and world.chance(0.6)
    choices, texts, overruled, outvoted = {}, {}, set(), set()
    for row in table.rows:
        mine, current = _shown(row, row.mine), _shown(row, row.current)
        choice = row.suggested if world.chance(0.85) else None
        choice = choice or world.random.choice(("mine", "current", "edited")[: 2 + isinstance(row, TextRow)])
        if choice == "edited":
            texts[row.key] = row.merged or " ".join(dict.fromkeys(f"{row.current} {row.mine}".split()))
        chosen = {"mine": mine, "current": current, "edited": set(texts.get(row.key, "").split())}[choice]
        choices[row.key] = choice
        overruled |= current if remove else current - chosen
        outvoted |= mine - chosen
    world.ledger.overrule(tab.phone, overruled | (marks_of(change.content) if remove else set()))
    if table.removing and not remove:
        world.ledger.give_up(tab.phone, {REMOVAL + change.station_id})
    world.story.count("person: chose after a restore" if table.after_restore else "person: chose")
    await tab.window.do("choose", change.id, table.shown, choices, texts, remove)
    if tab.window.device.records.failure:  # The choice stands, but what it set aside is not kept.
        world.ledger.give_up(tab.phone, outvoted)


def _shown(row, side):
    if isinstance(row, FileRow):
        return set() if side is None else {row.sha256}
    if isinstance(row, LanguageRow):
        return set(" ".join(side.words()).split()) if side else set()
    return set(side.split()) if isinstance(row, TextRow) else set()
