"""A person at an open form, and what the page does for them."""

import wave
from hashlib import sha256
from io import BytesIO

from msgspec.structs import replace

from tests.simulation.marks import REMOVAL, marks_of, marks_of_stored_change, stored_change
from tests.unit.server.files import photo
from trailkeep_core.content import Photo, Recording, RouteTranslation, StationContent, StationTranslation
from trailkeep_core.translations import with_recording

_PHOTO = photo(edge=4)


class OpenForm:
    def __init__(self, tab, form):
        self._tab, self._phone, self._world = tab, tab.phone, tab.world
        self._ledger = tab.world.ledger
        self._files = {}  # Until they are reported as kept.
        self._take = None
        self._show(form)

    def _show(self, form):
        self.form, self.content, self.removed = form, form.content, form.removed
        self._unconfirmed = set()
        self.touched = False

    async def type_word(self):
        word = self._new_mark(f"wä{self._world.random.getrandbits(32):x}")
        field = "title" if self._world.chance(0.25) else self._text_field()
        blank = StationTranslation() if self.form.station_id else RouteTranslation()
        tag, translations = _language_of(word), self.content.translations
        words = getattr(translations.get(tag, blank) if tag else self.content, field).split()
        words.insert(self._world.random.randint(0, len(words)), word)
        fields = {field: " ".join(words)}
        if tag:
            fields = {"translations": translations | {tag: replace(translations.get(tag, blank), **fields)}}
        await self._enter(**fields)

    async def delete_word(self):
        if words := getattr(self.content, self._text_field()).split():
            self._ledger.overrule(self._phone, {words.pop(self._world.random.randrange(len(words)))})
            await self._enter(**{self._text_field(): " ".join(words)})

    async def add_photo(self):
        # A large one takes several pieces once the link has broken.
        body = _PHOTO + self._world.random.randbytes(8) + bytes(40_000 * self._world.chance(0.2))
        name = self._new_mark(sha256(body).hexdigest())
        self._files[name] = body
        await self._enter(photos=(*self.content.photos, Photo(name)))

    async def delete_file(self, name):
        self._ledger.overrule(self._phone, {name})
        self.content = self.content.without_files({name})
        await self._enter()

    async def record(self):
        """Starts a recording, or ends the one that is under way."""
        if self._take:
            (take_id, name, self._files[name]), self._take = self._take, None
            self.content = with_recording(self.content, Recording(name), _language_of(self.form.id))
            await self._enter((take_id,))
            return
        take_id = await self._tab.window.do("begin_take", self.form.id, _language_of(self.form.id))
        body = _sound(self._world.random.randbytes(64))
        name = self._new_mark(sha256(body).hexdigest())
        self._take, self._phone.disk.takes[take_id] = (take_id, name, body), [body]
        if not self._tab.window.device.records.failure and not self.removed:
            self._ledger.kept(self._phone, {name})

    async def toggle_removal(self):
        self.removed = not self.removed
        if self.removed:
            self._unconfirmed.add(REMOVAL + self.form.station_id)
        else:
            self._ledger.give_up(self._phone, {REMOVAL + self.form.station_id})
        await self._enter()

    async def get_changes(self):
        await self.finish_recording()
        self._ledger.give_up(self._phone, self._everything())
        self._show(await self._tab.window.do("get_changes", self.form.id))

    async def finish_recording(self):
        if self._take:
            await self.record()

    async def resume(self):
        await self._tab.window.do("resume_form", self.form)
        if self.touched:
            await self._enter()

    def _everything(self):
        stored = marks_of_stored_change(self._phone.disk, self.form.id)
        return marks_of(self.content) | self._unconfirmed | stored

    def _never_left(self):
        change = stored_change(self._phone.disk, self.form.id)
        return change and not (change.baseline or change.frozen or change.attempts)

    def _text_field(self):
        return "text" if isinstance(self.content, StationContent) else "description"

    def _new_mark(self, mark):
        self._ledger.entered(mark, self.form.station_id)
        self._unconfirmed.add(mark)
        return mark

    async def _enter(self, finished_takes=(), **fields):
        window = self._tab.window
        self.content, self.touched = replace(self.content, **fields), True
        if self.removed:
            self._ledger.overrule(self._phone, marks_of(self.content))
            self._ledger.give_up(self._phone, self._everything() - {REMOVAL + self.form.station_id})
        if window.device.sends:
            self._world.story.count("person: typed during a send")
        for name, body in self._files.items():
            window.storage.stage(name, body)
        sizes = {name: len(body) for name, body in self._files.items()}
        try:
            failure = await window.do("edit", self.form.id, self.content, self.removed, sizes, finished_takes)
        finally:
            for name in sizes:
                window.storage.unstage(name)
        if failure:
            self._world.story.count("input: not kept", window)
            return
        kept = self._unconfirmed - ({self._take[1]} if self._take else set())
        if self.removed and self._never_left():
            kept = set()  # That takes the station back, but not a copy that another device has sent.
        self._world.story.count("input: kept", window, kept)
        self._ledger.kept(self._phone, kept)
        self._unconfirmed, self._files = self._unconfirmed - kept, {}
        await window.do("report_activity", self.form.id)


def _language_of(random_name):
    """One in four is for a translation."""
    return {"0": "ar", "1": "tr", "2": "tr", "3": "tr"}.get(random_name[-1])


def _sound(samples):
    file = BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(samples)
    return file.getvalue()
