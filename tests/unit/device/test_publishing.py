import pytest
from msgspec.structs import replace

from tests.unit.device.dropping import drop
from tests.unit.device.network import lose_answer
from tests.unit.device.world import Phone, Window, refusal
from tests.unit.server.files import digest, photo
from tests.unit.server.publishing import decide
from trailkeep.publishing import deciding
from trailkeep_core.publishing import Submission
from trailkeep_device.publishing import Hurdles, Unplaced

pytestmark = pytest.mark.anyio

AGREED = Submission(credit="Klasse 4ä", has_rights=True, has_consent=True)
FACE, MILL = photo(1), photo(2)


@pytest.fixture
async def placed(anna, walk):
    await anna.save(*walk.at, position=(8.0, 50.0), photos=[FACE, MILL])
    return walk


@pytest.fixture
async def moderate(server, anna, walk):
    moderator = await server.account("Mona", "moderator")

    async def moderate(rule, *reason):
        [(edition_id,)] = server.sql("SELECT id FROM editions ORDER BY number DESC LIMIT 1")
        await decide(server, moderator, rule, edition_id, *reason, None)
        await anna.catch_up()

    return moderate


@pytest.fixture
async def name(anna, placed, moderate):
    """Of the published walk."""
    await anna.submit(placed.route, AGREED)
    await moderate(deciding.approve)
    return (await card(anna, placed.route)).publication.name


async def card(window, route):
    return (await window.route(route)).card


async def step(window, route):
    return (await window.publishing_outlook(route)).step


async def test_each_hurdle_is_named_until_it_is_cleared(anna):
    draft = await anna.create_draft("Leer")
    assert await step(anna, draft) == "send"
    route = await anna.put_on_server(draft)
    assert (await anna.publishing_outlook(route)).hurdles == Hurdles(0, 0, [], no_stations=True)
    station = (await anna.add(route, title="Steg")).station_id
    assert (await anna.publishing_outlook(route)).hurdles == Hurdles(1, 0, [Unplaced(station, "Steg")], False)
    await anna.send()
    assert await step(anna, route) == "complete"
    await anna.save(route, station, position=(0.0, 0.0))
    assert await step(anna, route) == "submit"


async def test_submitting_waits_for_the_owners_unsent_change(anna, placed):
    await anna.change(*placed.at, text="Neu")
    assert (await refusal(anna.submit(placed.route, AGREED))).code == "changes_unsent"
    assert (await placed.read())["stage"] == "draft"


async def test_submitting_waits_for_files_in_the_tray(anna, placed):
    await drop(anna, placed.route, photo(3))
    assert (await anna.publishing_outlook(placed.route)).hurdles.tray_files == 1
    assert (await refusal(anna.submit(placed.route, AGREED))).code == "changes_unsent"


async def test_a_save_since_the_preview_refuses_the_submission_and_is_shown(anna, ben, placed):
    seen = (await anna.publishing_outlook(placed.route)).version
    await ben.save(*placed.at, title="Bens Mühle")
    problem = await refusal(anna.submit(placed.route, replace(AGREED, version=seen)))
    assert problem.code == "changed_since_preview"
    assert [station.title for station in (await anna.route(placed.route)).stations] == ["Bens Mühle"]


async def test_the_owners_own_last_save_counts_as_seen(anna, placed):
    await anna.save(*placed.at, text="Neu")
    seen = (await anna.publishing_outlook(placed.route)).version
    await anna.submit(placed.route, replace(AGREED, version=seen))
    assert (await placed.read())["stage"] == "submitted"


async def test_a_submission_whose_answer_was_lost_shows_as_waiting_at_the_next_try(anna, placed):
    anna.link.once("PUT .*/submission", lose_answer)
    assert (await refusal(anna.submit(placed.route, AGREED))).code == "offline"
    await refusal(anna.submit(placed.route, AGREED))
    assert await step(anna, placed.route) == "wait"


async def test_the_card_follows_review_publication_and_withdrawal(anna, placed, moderate):
    route = placed.route
    await anna.submit(route, AGREED)
    assert (await step(anna, route), (await card(anna, route)).can_edit) == ("wait", False)
    await moderate(deciding.send_back, "Zu leise")
    assert (await step(anna, route), (await card(anna, route)).publication.returned) == ("submit", "Zu leise")
    await anna.submit(route, AGREED)
    await moderate(deciding.approve)
    assert await step(anna, route) == "published"
    await anna.start_next_edition(route)
    assert (await step(anna, route), (await card(anna, route)).publication.live) == ("submit", True)
    await anna.withdraw_walk(route)
    assert not (await card(anna, route)).publication.live


async def test_an_open_form_outlasts_a_submission_and_is_sent_after_the_recall(anna, ben, placed):
    form = await ben.open_form(*placed.at)
    await ben.type(form, text="Von Ben")
    await anna.submit(placed.route, AGREED)
    await ben.refresh(placed.route)
    state = await ben.form_state(form.id)
    assert (state.obstacle.code, state.lock_lost_to, (await ben.status()).sendable) == (
        "under_review",
        None,
        0,
    )
    await anna.recall(placed.route)
    await ben.catch_up()
    assert await ben.obstacles() == [None]
    assert await ben.outcomes() == [None]
    assert await placed.values("text") == ["Von Ben"]


async def test_a_change_that_finds_the_route_published_waits_for_the_next_edition(anna, ben, placed, name):
    ben.link.online = False
    await ben.change(*placed.at, text="Aus dem Wald")
    await ben.regain_signal()
    assert await ben.outcomes() == ["route_published"]
    [change] = await ben.outbox()
    assert (change.content.text, change.obstacle.code) == ("Aus dem Wald", "route_published")
    await anna.start_next_edition(placed.route)
    await ben.catch_up()
    assert (await ben.status()).sendable == 1


async def test_a_stranger_gets_one_copy_that_names_its_origin(server, name):
    cleo = Window(Phone(server, "Cleo"))
    copy = await cleo.copy_walk(name)
    view = await cleo.route(copy)
    assert (view.card.mine, view.card.publication.based_on.credit) == (True, "Klasse 4ä")
    assert [(station.title, station.photos) for station in view.stations] == [("Mühle", 2)]
    assert await cleo.copy_walk(name) == copy


async def test_a_walk_that_cannot_be_copied_makes_no_guest(server, anna, placed, name):
    cleo = Window(Phone(server, "Cleo"))
    await anna.allow_copies(placed.route, False)
    refused = [(await refusal(cleo.copy_walk(each))).code for each in (name, "nowhere", "../session?")]
    assert refused == ["copies_forbidden", "not_found", "not_found"]
    assert cleo.link.seen("POST /api/session.*") == []


async def test_an_erased_file_leaves_the_device_and_the_original_draft(anna):
    draft = await anna.create_draft("Mühlenweg")
    station = (await anna.add(draft, photos=[FACE, MILL])).station_id
    route = await anna.put_on_server(draft)
    await anna.erase_file(route, digest(FACE))
    assert set(anna.disk.files) == {digest(MILL)}
    for each in (draft, route):
        assert (await anna.station(each, station)).content.files() == [digest(MILL)]
    assert await anna.unused_media(route, [digest(FACE), digest(MILL)]) == [digest(FACE)]


async def test_an_erased_file_stays_while_an_unsent_change_has_it(anna, placed):
    await anna.add(placed.route, photos=[FACE])
    await anna.erase_file(placed.route, digest(FACE))
    assert digest(FACE) in anna.disk.files
    assert await anna.unused_media(placed.route, [digest(FACE)]) == []


async def test_only_the_owner_is_offered_files_to_erase(anna, ben, placed):
    content = (await anna.station(*placed.at)).content
    assert [file.sha256 for file in await anna.erasable_files(placed.route, content)] == content.files()
    assert await ben.erasable_files(placed.route, content) == []
