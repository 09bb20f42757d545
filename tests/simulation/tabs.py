"""A browser tab, and a person who does one thing after another in it. Sends go on in the background."""

import asyncio
from contextlib import suppress

from tests.simulation import deciding
from tests.simulation.editing import OpenForm
from tests.simulation.phones import Window
from tests.unit.device.rescuing import carry_over, write_rescue
from trailkeep_core.problems import Problem

CODE = [0, 4, 4, 8, 2]
_UNTIL_THE_END_S = 10_000


class Tab:
    def __init__(self, world, phone, actions):
        self.world, self.phone = world, phone
        self.actions_left = actions
        self._name = f"{phone}/{len(phone.tabs) + 1}"
        self._form = None
        self._acting = self._resuming = False
        phone.tabs.append(self)
        self.window = Window(world, phone, self._name, self._after_death)

    def start(self):
        self.window.spawn(self._live())

    async def _live(self):
        world = self.world
        if self._resuming:
            try:
                await self._form.resume()
            except Problem:
                await self._close()
            self._resuming = False
        while self.actions_left > 0:
            await asyncio.sleep(world.random.random() ** 2 * 3)
            if any(tab._resuming for tab in self.phone.tabs):
                continue
            self.actions_left -= 1
            self._acting = True
            with suppress(Problem):
                await world.pick(self._at_form() if self._form else self._at_lists())()
            self._acting = False

    async def finish(self):
        if self._form:
            await self._close()

    async def _after_death(self, burial):
        """If only the worker died, the page holds on to its form. The person waits for that to be back."""
        others_act = any(tab._acting for tab in self.phone.tabs if tab is not self)
        self._resuming = bool(self._form) and not others_act and self.world.chance(0.5)
        self._acting = False
        self.world.story.count("fault: worker restarted" if self._resuming else "fault: crash", self.window)
        if not self._resuming:
            self._form = None
        await burial
        self.window = Window(self.world, self.phone, self._name, self._after_death)
        self.start()
        self._meanwhile(self.window.do, "catch_up")

    def _meanwhile(self, work, *arguments):
        async def run():
            with suppress(Problem):
                await work(*arguments)

        self.window.spawn(run())

    def _at_form(self):
        form = self._form
        actions = {form.type_word: 8, self._send_form: 3, self._close_and_send: 6, self._close: 2}
        actions |= {form.delete_word: 1, form.get_changes: 0.3, self._refresh: 0.7}
        if form.form.station_id:
            actions |= {
                form.add_photo: 1.5,
                form.record: 0.3,
                form.toggle_removal: 6 if form.removed else 1.2,
            }
        return actions

    def _at_lists(self):
        actions = {self._open_station: 9, self._open_route: 1.5, self._new_station: 1.5, self._send_all: 2}
        actions |= {self._decide: 4, self._refresh: 1.5, self._discard: 0.5}
        actions |= {self._rescue: 0.5, self._share_draft: 0.3, self._look_after_group: 0.4}
        if self.window.device.sends:
            actions[self._stop] = 1.5
        return actions if self.phone.cookie else {self._join: 1}

    async def _pick_route(self):
        cards = [card for card in await self.window.do("routes") if card.place != "local"]
        if not cards or (any(card.place == "lost" for card in cards) and self.world.chance(0.5)):
            await self._join()
        return self.world.random.choice(cards).id if cards else self.world.route_id

    async def _open_station(self):
        route_id = await self._pick_route()
        if self.world.ledger.has_removals() and self.world.chance(0.5):
            await self._bring_back(route_id)
        stations = (await self.window.do("route", route_id)).stations
        if not stations:
            await self._new_station()
            return
        # Everybody likes the first station best, so that they meet.
        station = stations[int(self.world.random.random() ** 2 * len(stations))]
        try:
            await self._edit("open_form", route_id, station.id)
        except Problem as problem:
            if problem.code != "locked" or self.world.chance(0.3):
                raise
            await self._edit("open_form", route_id, station.id, None, problem.details.lock_id)
            self.world.story.count("person: took over")

    async def _bring_back(self, route_id):
        if removed := (await self.window.do("removed_stations", route_id, None)).versions:
            await self.window.do("bring_back", route_id, removed[0].station_id)
            self.world.story.count("person: brought a station back")

    async def _open_route(self):
        await self._edit("open_form", await self._pick_route(), None)

    async def _new_station(self):
        await self._edit("new_station", await self._pick_route(), "Steg", None)

    async def _edit(self, *command):
        self._form = OpenForm(self, await self.window.do(*command))
        if self._form.form.station_id and self.world.chance(0.1):
            await self._form.add_photo()
        elif self.world.chance(0.8):
            await self._form.type_word()

    async def _close(self):
        form, self._form = self._form, None
        with suppress(Problem):
            await form.finish_recording()
        with suppress(Problem):
            await self.window.do("close_form", form.form.id)

    async def _send_form(self):
        await self._form.finish_recording()
        self._meanwhile(deciding.send, self, [self._form.form.id])

    async def _close_and_send(self):
        await self._close()
        await self._send_all()

    async def _send_all(self):
        self._meanwhile(deciding.send, self)

    async def _stop(self):
        await self.window.do("stop_sending")

    async def _refresh(self):
        if self.world.chance(0.5):
            self._meanwhile(self.window.do, "catch_up")
        else:
            self._meanwhile(self.window.do, "refresh", self.world.route_id)

    async def _decide(self):
        if changes := [change for change in await self.window.do("outbox") if change.obstacle]:
            change = self.world.random.choice(changes)
            take_over = await deciding.clear_obstacle(self, change)
            self._meanwhile(deciding.send, self, [change.id], take_over)
        else:
            await self._open_station()

    async def _discard(self):
        if changes := await self.window.do("outbox"):
            await deciding.discard(self, self.world.random.choice(changes))

    async def _rescue(self):
        source = self.world.random.choice([phone for phone in self.world.phones if phone is not self.phone])
        manifest, files = write_rescue(source.disk, only=self.world.route_id)
        self.world.ledger.hand_over(source, self.phone)
        self.world.story.tell(self.window, "opens a rescue file from", source)
        if (await carry_over(self.window.device, manifest, files)).changes:
            self.world.story.count("person: opened a rescue file")

    async def _share_draft(self):
        drafts = [card.id for card in await self.window.do("routes") if card.place == "local"]
        if not drafts:
            drafts.append(await self.window.do("create_draft", "Bärenweg"))
            await self._edit("new_station", drafts[0], "Höhle", None)
            await self._close()
        self.world.story.count("person: shared a draft")
        # Its send begins whenever the server has given it a session.
        self.world.ledger.ask_to_send(self.phone, _UNTIL_THE_END_S)
        code = [self.world.random.randrange(9) for _ in CODE]
        self._meanwhile(self.window.do, "start_group", drafts[0], code)

    async def _look_after_group(self):
        if self.phone is self.world.phones[0]:
            await self.window.do("close_group", self.world.route_id)
            self.world.story.count("person: closed the group")
            if self.world.chance(0.7):
                await self.window.do("set_code", self.world.route_id, CODE)

    async def _join(self):
        await self.window.do("join", CODE)
