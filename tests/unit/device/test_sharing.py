import pytest

from tests.unit.device.rescuing import carry_over, write_rescue
from tests.unit.device.world import Phone, Window, refusal
from tests.unit.server.files import photo
from tests.unit.server.harness import CODE, DAY, new_id

pytestmark = pytest.mark.anyio


async def token_of(owner, route, role, **options):
    return (await owner.set_link(route, role, **options)).url.rpartition("/")[2]


async def me(window):
    return (await window.status()).profile.me


async def titles(window, query="", **more):
    shelves = await window.shelves(10, query, **more)
    return [[tile.card.content.title for tile in shelf.tiles] for shelf in (shelves.mine, shelves.shared)]


def stores(window, route):
    return any(route in table or route == key for table, key in window.disk.records)


@pytest.fixture
def cleo(server):
    return Window(Phone(server, "Cleo"))


async def test_only_a_link_that_works_makes_a_guest(server, walk, anna, cleo):
    token = await token_of(anna, walk.route, "viewer", ends_at=server.now + DAY)
    assert (await refusal(cleo.redeem_link(token[:-2]))).code == "link_wrong"
    assert await me(cleo) is None
    assert [(await cleo.redeem_link(token)).is_new_guest for _ in range(2)] == [True, False]
    route = await cleo.route(walk.route)
    assert (route.card.role, route.card.can_edit, len(route.stations)) == ("viewer", False, 1)
    for opening in (cleo.open_form(*walk.at), cleo.new_station(walk.route, "Steg", None)):
        assert (await refusal(opening)).code == "view_only"
    server.now += 2 * DAY
    assert (await refusal(cleo.redeem_link(token))).code == "link_lapsed"


async def test_a_demoted_editor_keeps_their_work_and_sends_it_once_they_may(walk, anna, cleo):
    await cleo.redeem_link(await token_of(anna, walk.route, "viewer"))
    await cleo.redeem_link(await token_of(anna, walk.route, "editor"))
    await cleo.change(*walk.at, text="Grün")
    await cleo.report_unsent()
    assert (await anna.sharing(walk.route)).unsent == {(await me(cleo)).id: 1}
    await anna.revoke_link(walk.route, "editor")
    assert await cleo.outcomes() == ["forbidden"]
    assert (await cleo.obstacles(), (await cleo.status()).sendable) == (["view_only"], 0)
    await cleo.redeem_link(await token_of(anna, walk.route, "editor"))
    assert (await cleo.obstacles(), await cleo.outcomes()) == ([None], [None])
    assert await walk.values("text") == ["Grün"]


async def test_a_withdrawn_route_shows_nothing_but_ones_own_work(server, walk, anna, ben, cleo):
    await anna.save(walk.route, None, description="Geheim")
    change = await ben.change(*walk.at, text="Grün", photos=[photo()])
    await anna.close_group(walk.route)
    await ben.catch_up()
    route = await ben.route(walk.route)
    assert (route.stations, route.card.content.description, await titles(ben)) == ([], "", [[], []])
    for view in (ben.station(*walk.at), ben.compare(change)):
        assert (await refusal(view)).code == "access_lost"
    assert (await ben.route(await ben.copy_to_draft(change, None))).card.content.description == ""

    server.now += 31 * DAY
    await ben.catch_up()
    await carry_over(cleo.device, *write_rescue(ben.disk))
    for window in (ben, cleo):
        assert [change.content.text for change in await window.outbox()] == ["Grün"]
        assert (await window.route(walk.route)).stations == []
    await ben.discard(change)
    await ben.catch_up()
    assert not stores(ben, walk.route)


async def test_work_rescued_without_its_withdrawn_route_can_be_sent_once_access_returns(
    walk, anna, ben, cleo
):
    await anna.save(walk.route, None, description="Geheim")
    await ben.catch_up()
    await ben.change(*walk.at, text="Grün")
    await anna.close_group(walk.route)
    await ben.catch_up()
    await carry_over(cleo.device, *write_rescue(ben.disk))
    assert await cleo.obstacles() == ["access_lost"]
    await cleo.redeem_link(await token_of(anna, walk.route, "editor"))
    assert (await cleo.route(walk.route)).card.content.description == "Geheim"
    assert (await cleo.outcomes(), await walk.values("text")) == ([None], ["Grün"])


async def test_a_withdrawn_copy_still_serves_a_restore(walk, anna, ben, backups):
    await backups.take()
    await ben.save(*walk.at, text="Grün")
    await anna.close_group(walk.route)
    await ben.catch_up()
    await backups.restore()
    await ben.catch_up()
    assert [change.content.text for change in await ben.outbox()] == ["Grün"]


async def test_a_copy_that_a_restore_has_cut_off_stays_readable(server, walk, cleo, backups):
    await backups.take()
    await cleo.join(CODE)
    await backups.restore()
    await cleo.catch_up()
    server.now += 31 * DAY
    await cleo.catch_up()
    route = await cleo.route(walk.route)
    assert (route.card.place, len(route.stations)) == ("lost", 1)


async def test_leaving_and_the_trash_take_the_copy_and_restoring_brings_it_back(walk, anna, ben):
    await ben.leave(walk.route)
    await anna.move_to_trash(walk.route)
    assert not stores(ben, walk.route)
    assert not stores(anna, walk.route)
    assert [thing.title for thing in await anna.trash()] == ["Mühlenweg 🌾"]
    await anna.restore_from_trash(walk.route)
    route = await anna.route(walk.route)
    assert (len(route.stations), route.card.group_open) == (1, False)

    await anna.change(*walk.at, text="Weiß")
    await anna.move_to_trash(walk.route)
    await anna.erase(walk.route)
    assert (await anna.trash(), await anna.obstacles()) == ([], ["access_lost"])


async def test_ownership_moves_only_when_the_heir_accepts(walk, anna, ben):
    for answer, roles in ((ben.end_offer, ["owner", "editor"]), (ben.accept_ownership, ["editor", "owner"])):
        await anna.offer_ownership(walk.route, (await me(ben)).id)
        await ben.catch_up()
        assert (await ben.route(walk.route)).card.offered
        await answer(walk.route)
        await anna.catch_up()
        cards = [(await window.route(walk.route)).card for window in (anna, ben)]
        assert [(card.role, card.offered) for card in cards] == [(role, False) for role in roles]
    assert [card.lapses_at is not None for card in cards] == [False, True]
    assert await titles(ben) == [["Mühlenweg 🌾"], []]


async def test_the_home_lists_say_who_changed_what_last(server, walk, anna, ben):
    async def latest():
        return (await anna.shelves(1)).mine.tiles[0].card.changed_by.name

    server.now += 60
    await ben.save(*walk.at, text="Grün")
    await anna.catch_up()
    assert await latest() == "Björn"
    server.now += 60
    await anna.change(*walk.at, text="Weiß")
    assert await latest() == "Änne"
    mine = (await anna.shelves(1)).mine
    assert (len(mine.tiles), mine.total) == (1, 2)


async def test_search_reads_all_that_the_device_holds_with_no_signal(walk, ben):
    await ben.add(await ben.create_draft("Bärenweg"), title="Höhle", text="Tiefe Straße")
    await ben.change(*walk.at, text="Ein Wasserrad")
    ben.link.online = False
    assert await titles(ben, "WEG") == [["Bärenweg"], ["Mühlenweg 🌾"]]
    assert await titles(ben, "wasserrad") == [[], ["Mühlenweg 🌾"]]
    assert await titles(ben, "wasserrad strasse") == [[], []]
    assert (await ben.shelves(10, "baren strasse")).mine.tiles[0].stations == ["Höhle"]


async def test_the_server_finds_stations_that_the_device_has_not_fetched(walk, anna, ben):
    await anna.add(walk.route, title="Fähre & Steg")
    await anna.send()
    assert await titles(ben, "fähre &") == [[], []]
    found = await ben.search_server("fähre &")
    assert await titles(ben, "fähre &", from_server=found) == [[], ["Mühlenweg 🌾"]]


async def signed_in(server, name, organisation):
    window = Window(Phone(server, name))
    window.link.browser.cookies = (await server.account(name, organisation=organisation)).cookies
    await window.catch_up()
    return window


async def test_only_what_the_server_and_the_person_allow_is_offered(server, cleo):
    member = await signed_in(server, "Mia", await server.organisation())
    windows = member, await signed_in(server, "Leo", None), cleo

    async def offered(*fields, **decisions):
        await server.decide(**decisions)
        for window in windows:
            await window.catch_up()
        return [getattr(await window.reach(), field) for field in fields for window in windows]

    assert await offered("directory") == ["open", "no_organisation", "guest"]
    assert await offered("directory", mode="open") == ["open", "open", "guest"]
    assert await offered("admits", reach_outside=False) == ["organisation", "anyone", "anyone"]
    assert await offered("upload", guests_upload=False) == [True, True, False]
    assert await offered("admits", "directory", mode="private") == ["nobody"] * 3 + ["private"] * 3
    route = await member.put_on_server(await member.create_draft("Mein Weg"))
    assert (await member.route(route)).card.place == "shared"


async def test_a_team_gives_its_members_a_route_until_they_are_taken_out(server):
    school, team = await server.organisation(), new_id()
    mia, leo = [await signed_in(server, name, school) for name in ("Mia", "Leo")]
    route = await mia.put_on_server(await mia.create_draft("Mein Weg"))
    await mia.name_team(team, "4ä")
    await mia.share_with_team(route, team, "viewer")
    [found] = await mia.find_people("le", team)
    for step, shared in ((mia.put_in_team, ["Mein Weg"]), (mia.take_out_of_team, [])):
        await step(team, found.id)
        await leo.catch_up()
        assert await titles(leo) == [[], shared]
    await mia.delete_team(team)
    assert await mia.teams() == []
