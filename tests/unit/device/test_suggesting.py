import pytest
from msgspec.structs import replace

from tests.mail import mailbox
from tests.unit.device.network import lose_answer, lose_request, overtaken_by
from tests.unit.device.rescuing import carry_over, write_rescue
from tests.unit.device.signing import BEN, CLEO, Post, stored_text
from tests.unit.device.world import Phone, Window, refusal
from tests.unit.server.files import digest, photo
from tests.unit.server.harness import new_id
from trailkeep_core.contributions import ContributionWrite
from trailkeep_core.shapes import LineString, Point

pytestmark = pytest.mark.anyio

WRITE, PHOTO = "PUT /api/contributions/.*", "PUT /api/contribution_photos/.*"
BENCH = ContributionWrite(geometry=Point((8.5, 50.1)), category="idea", title="Bank am Mühlteich 🦆")


class Form:
    def __init__(self, window):
        self.window, self.id = window, new_id()

    async def open(self):
        opened = await self.window.open_suggestion(self.id)
        self.write, self.era = opened.write or BENCH, opened.era
        return self

    async def type(self, picture=None, **fields):
        if picture:
            fields["photo"] = digest(picture)
            self.window.storage.stage(digest(picture), picture)
        self.write = replace(self.write, **fields)
        return await self.window.keep_suggestion(self.id, self.era, self.write, picture and len(picture))


async def suggest(window, **fields):
    form = await Form(window).open()
    assert await form.type(**fields) is None
    await window.close_suggestion(form.id)
    return form


async def titles(window):
    return [suggestion.write.title for suggestion in await window.suggestions()]


def on_server(server):
    return server.sql("SELECT title, photo FROM contributions")


@pytest.fixture
async def post(server):
    with mailbox() as box:
        await server.restart(smtp_url=box.url)
        yield Post(server, box)


async def test_a_contribution_waits_through_a_crash_and_goes_only_when_asked(server, anna):
    await anna.catch_up()
    anna.link.online = False
    await (await Form(anna).open()).type(photo())
    anna = await anna.crash()
    assert "idea" in [category.id for category in (await anna.status()).profile.participation.categories]
    await anna.regain_signal()
    await anna.catch_up()
    await anna.sweep_files()
    status = await anna.status()
    assert (status.unsent, status.sendable, status.profile.me, on_server(server)) == (1, 1, None, [])
    assert await anna.outcomes() == [None]
    assert on_server(server) == [(BENCH.title, digest(photo()))]
    assert ((await anna.status()).unsent, anna.disk.files) == (0, {})


@pytest.mark.parametrize("fault", [lose_request, lose_answer])
async def test_a_send_rides_out_breaks_and_makes_one_contribution(server, anna, fault):
    await suggest(anna, picture=photo())
    for pattern in (WRITE, PHOTO):
        anna.link.once(pattern, fault)
    anna.host.sleep = lambda _: anna.sibling().status()
    assert (await anna.outcomes(), len(on_server(server))) == ([None], 1)


async def test_input_after_a_lost_answer_goes_into_the_same_contribution(server, anna):
    form = await suggest(anna)
    anna.link.once(WRITE, lose_answer, then_offline=True)
    await anna.send_and_give_up()
    await form.type(title="Zwei Bänke")
    await anna.regain_signal()
    assert (await anna.outcomes(), on_server(server)) == ([None], [("Zwei Bänke", None)])


async def test_what_is_typed_during_a_send_stays_unsent(server, anna):
    form = await suggest(anna)
    anna.link.once(WRITE, overtaken_by(lambda: form.type(title="Später")))
    await anna.send()
    assert (await titles(anna), on_server(server)) == (["Später"], [(BENCH.title, None)])


async def test_a_refused_contribution_stays_with_its_cause_and_holds_up_no_other(server, anna):
    await suggest(anna, geometry=Point(()))
    await suggest(anna, geometry=LineString([(8, 50)]))
    assert await anna.outcomes() == ["not_on_map", "line_too_short"]
    assert (await anna.status()).profile.me is None
    await suggest(anna, category="unknown")
    await suggest(anna)
    await anna.send()
    causes = {suggestion.refusal.code for suggestion in await anna.suggestions()}
    assert (causes, len(on_server(server))) == ({"not_on_map", "line_too_short", "category_invalid"}, 1)


async def test_another_window_can_neither_open_nor_discard_an_open_form(anna):
    form, other = await Form(anna).open(), anna.sibling()
    await form.type(photo())
    for command in (other.open_suggestion, other.discard_suggestion):
        assert (await refusal(command(form.id))).code == "open_elsewhere"
    await anna.close_suggestion(form.id)
    await other.discard_suggestion(form.id)
    assert (await titles(anna), anna.disk.files) == ([], {})


async def test_input_that_storage_refused_outlasts_another_windows_write(anna):
    form = await Form(anna).open()
    room, anna.disk.quota = anna.disk.quota, 0
    assert (await form.type()).code == "storage_full"
    anna.disk.quota = room
    await anna.sibling().create_draft("Anderswo")
    assert await titles(anna) == [BENCH.title]


async def test_a_rescue_file_carries_a_contribution_with_its_photo_once(server, anna):
    await suggest(anna, picture=photo())
    other = Window(Phone(server, "other"))
    opened = [await carry_over(other.device, *write_rescue(anna.disk)) for _ in range(2)]
    assert [(each.changes, each.missing_files) for each in opened] == [(1, 0), (0, 0)]
    await other.send()
    await anna.send()
    assert on_server(server) == [(BENCH.title, digest(photo()))]


async def test_a_contribution_is_put_away_with_its_person_and_comes_back(server, post, anna):
    await post.sign_in(anna, BEN)
    form = await Form(anna).open()
    await form.type(photo())
    await post.sign_out_everywhere(BEN)
    await anna.sibling().catch_up()
    await form.type(title="Letztes Wort")
    await post.sign_in(anna, CLEO)
    assert (await titles(anna), await anna.outcomes(), await anna.has_work_put_away()) == ([], [], True)
    assert "Letztes" not in write_rescue(anna.disk)[0]
    await anna.finish()
    await post.sign_in(anna, BEN)
    assert (await anna.outcomes(), on_server(server)) == ([None], [("Letztes Wort", digest(photo()))])


@pytest.mark.parametrize("put_away", [False, True])
async def test_clearing_leaves_nothing_of_a_contribution(post, anna, put_away):
    await post.sign_in(anna, BEN)
    await suggest(anna, picture=photo())
    assert (await anna.belongings()).changes == 1
    assert (await refusal(post.sign_in(anna, CLEO))).code == "finish_first"
    if put_away:
        await post.sign_out_everywhere(BEN)
        await anna.catch_up()
    await (anna.discard_work_put_away() if put_away else anna.finish())
    assert ("Bank" in stored_text(anna), anna.disk.files) == (False, {})
