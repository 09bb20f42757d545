"""Contributing, voting and moderating in a browser that runs no script."""

import re
from urllib.parse import unquote

import pytest

from tests.unit.server import files
from tests.unit.server.contributing import BENCH, approve, contribute, vote
from tests.unit.server.harness import new_id, ok, refusal
from tests.unit.server.pages import done, hidden_fields, words
from tests.unit.server.publishing import publish
from trailkeep.walks.shelf import TRUST_SECONDS

pytestmark = pytest.mark.anyio

NEW = "/contributions/new"
TYPED = {"category": "idea", "title": "Bank 🦆", "description": "Am Ufer\r\n\r\nim Schatten"}


@pytest.fixture
def database():
    return ""


async def test_a_refused_form_keeps_its_input_and_photo_and_a_repeated_one_counts_once(server):
    visitor = server.visitor()
    form = hidden_fields(await visitor.get(NEW)) | TYPED
    for place in ("", "beim Teich", "91.5, 8.5", "50.1 N, 8.5 N"):
        assert "type latitude" in words(await visitor.post(NEW, data=form | {"coordinates": place}), 422)
    assert not visitor.cookies
    wrong = await visitor.post(NEW, data=form, files={"file": ("a.jpg", b"no photo")})
    assert "Am Ufer im Schatten" in words(wrong, 422)

    refused = await visitor.post(NEW, data=form, files={"file": ("a.jpg", files.photo())})
    assert "Your photo has arrived" in words(refused, 422)
    assert ('value="Bank 🦆"' in refused.text, 'value="idea" required checked' in refused.text) == (
        True,
        True,
    )
    form |= hidden_fields(refused) | {"coordinates": "8.5° E, 50.1° N"}
    [page] = {done(await visitor.post(NEW, data=form, files={"file": ("", b"")})) for _ in range(2)}
    [saved] = (await visitor.read("/api/me/contributions"))["contributions"]
    assert (saved["geometry"], saved["photo"]) == (BENCH["geometry"], files.digest(files.photo()))
    assert saved["description"] == "Am Ufer\n\nim Schatten"
    assert "Waiting for review" in words(await visitor.get(page))
    assert done(await visitor.post(NEW, data=form | {"title": "Noch eine", "photo": ""})) != page


async def test_a_station_gives_the_place(server, owner, route):
    await owner.new_station(route, position=[8.25, 50.5])
    visitor, walk = server.visitor(), await publish(server, owner, route)
    shown = await visitor.get(NEW, params={"walk": walk})
    [short] = re.findall(r'<option value="(\w+)">1. Alte Brücke', shown.text)
    form = hidden_fields(shown) | TYPED | {"station": short}
    saved = await visitor.read("/api" + done(await visitor.post(NEW, data=form)))
    assert (saved["geometry"]["coordinates"], saved["walk"]) == ([8.25, 50.5], walk)
    ok(await owner.delete(f"{route}/publication"), 204)
    assert "Am Ufer" in words(await visitor.post(NEW, data=form), 422)


async def test_the_buttons_toggle_and_switch_and_editing_warns_of_the_votes(server, owner, staff):
    url, visitor = await approve(staff, await contribute(owner)), server.visitor()
    page = url.removeprefix("/api")
    unwarned = hidden_fields(await owner.get(f"{page}/edit")) | TYPED
    for button, tally in ((0, "1 for, 0"), (0, "0 for, 0"), (0, "1 for, 0"), (1, "0 for, 1")):
        value = re.findall(r'name="vote" value="(-?\d)"', (await visitor.get(page)).text)[button]
        done(await visitor.post(f"{page}/vote", data={"vote": value}))
        assert f"Guests {tally} against" in words(await visitor.get(page))

    warning = await owner.post(f"{page}/edit", data=unwarned)
    assert "loses its vote." in words(warning, 409)
    done(await owner.post(f"{page}/edit", data=hidden_fields(warning) | TYPED))
    edited = await owner.read(url)
    assert (edited["review"], edited["geometry"]) == ("pending", BENCH["geometry"])


async def test_a_moderator_is_led_through_the_queue_and_approves_only_what_they_saw(server, owner, staff):
    first = await contribute(owner)
    server.now += 1
    pages = [url.replace("/api", "/moderation") for url in (first, await contribute(owner))]
    ok(await owner.put(first, json=BENCH | {"title": "Heimlich anders", "revision": 1}))
    approval = {"review": "approved", "revision": "1"}
    assert "Heimlich anders" in words(await staff.post(f"{pages[0]}/review", data=approval), 412)
    assert done(await staff.post(f"{pages[0]}/review", data=approval | {"revision": "2"})) == pages[1]
    rejection = {"review": "rejected", "revision": "1", "reason": "Doppelt", "field": "reason"}
    assert done(await staff.post(f"{pages[1]}/review", data=rejection)) == "/moderation/contributions"

    ok(await vote(owner, first, 1))
    done(await staff.post(f"{pages[0]}/correction", data=TYPED | {"revision": "2"}))
    shown = words(await server.visitor().get(first.removeprefix("/api")))
    assert all(part in shown for part in ("Bank 🦆", "Edited by a moderator", "Guests 1 for"))


async def test_a_category_in_use_is_retired_and_one_always_stays(server, owner, staff):
    url = await approve(staff, await contribute(owner))
    *others, last = [each["id"] for each in (await owner.read("/api/participation"))["categories"]]
    for each in others:
        done(await staff.post(f"/moderation/categories/{each}/deletion"))
    assert "has to stay" in words(await staff.post(f"/moderation/categories/{last}/deletion"), 409)
    left = (await owner.read("/api/participation"))["categories"]
    assert [(each["id"], each["retired"]) for each in left] == [("idea", True), (last, False)]
    assert refusal(await owner.put(f"/api/contributions/{new_id()}", json=BENCH)) == (422, "category_invalid")
    assert ok(await owner.put(url, json=BENCH | {"title": "Anders"}))["category"] == "idea"

    done(await staff.post("/moderation/categories/idea", data={"de": "Einfall", "colour": "teal"}))
    assert "Einfall" in words(await owner.get(NEW))


async def test_news_is_posted_edited_and_removed(server, staff):
    news, visitor = f"/moderation/news/{new_id()}", server.visitor()
    assert "Im Rathaus" in words(
        await staff.post(news, data={"text": "Im Rathaus", "field": "text-new"}), 422
    )
    for title in ("Treffen", "Treffen", "Verschoben"):
        done(await staff.post(news, data={"title": title}))
    assert [each["title"] for each in await visitor.read("/api/news")] == ["Verschoben"]
    done(await staff.post(f"{news}/deletion"))
    assert "Verschoben" not in words(await visitor.get("/news"))
    assert sorted(server.sql("SELECT action FROM audit_log")) == [
        ("news_edited",),
        ("news_posted",),
        ("news_removed",),
    ]


async def test_a_form_that_cannot_be_shown_again_still_shows_what_was_typed(server, owner, staff):
    url, signed_out = await contribute(owner), server.visitor()
    ok(await staff.delete(url), 204)
    photo = {"file": ("a.jpg", files.photo())}
    for answer in (
        await owner.post(url.removeprefix("/api") + "/edit", data=TYPED, files=photo),
        await staff.post(url.replace("/api", "/moderation") + "/correction", data=TYPED),
        await signed_out.post(f"/moderation/news/{new_id()}", data={"text": "<b>Am Ufer im Schatten"}),
    ):
        assert ("Am Ufer im Schatten" in words(answer, 404), "<b>Am" in answer.text) == (True, False)
    assert server.sql("SELECT id FROM contribution_photos") == []


async def test_signing_in_to_vote_or_moderate_leads_back(server, owner, staff):
    url, visitor = await approve(staff, await contribute(owner)), server.visitor()
    await server.decide(votes_need_account=True)
    for page in (url.removeprefix("/api"), url.replace("/api", "/moderation")):
        [back] = re.findall(r'href="/#/door/([^"/]*)"', (await visitor.get(page, params={"lang": "de"})).text)
        assert unquote(back) == f"{page}?lang=de"


async def test_no_page_leads_to_the_map_or_the_news_while_contributions_are_off(server, owner, route):
    await owner.new_station(route, position=[8.25, 50.5])
    visitor, walk = server.visitor(), await publish(server, owner, route)
    for is_on in (True, False, True):
        await server.decide(contributions=is_on)
        server.now += TRUST_SECONDS
        for page in ("/walks", f"/walks/{walk}", "/walks/unknown", NEW):
            assert bool(re.search('href="/(map|news)', (await visitor.get(page)).text)) == is_on, page


async def test_the_list_is_sorted_by_votes_or_by_date(server, owner, staff):
    for title, value in (("Beliebt", 1), ("Unbeliebt", -1), ("Frisch", 0)):
        server.now += 1
        ok(await vote(owner, await approve(staff, await contribute(owner, title=title)), value))
    for order, titles in (("votes", "Beliebt Frisch Unbeliebt"), ("date", "Frisch Unbeliebt Beliebt")):
        page = await server.visitor().get("/map", params={"sort": order})
        assert re.findall(r'<b dir="auto">(\w+)</b>', page.text) == titles.split()


async def test_a_walk_is_named_in_the_readers_language(server, owner, staff):
    route = await owner.new_route(
        title="Mill walk", language="en", translations={"de": {"title": "Mühlenweg"}}
    )
    await owner.new_station(route, position=[8.25, 50.5])
    walk = await publish(server, owner, route)
    page = (await approve(staff, await contribute(owner, walk=walk))).removeprefix("/api")
    for path, chosen in ((page, ""), ("/map", walk), (NEW, walk), (NEW, ""), ("/api/contributions.csv", "")):
        for language, title in (("en", "Mill walk"), ("de", "Mühlenweg")):
            assert title in (await owner.get(path, params={"lang": language, "walk": chosen})).text, path
