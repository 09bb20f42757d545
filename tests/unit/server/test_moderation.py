import re

import pytest

from tests.unit.server import files
from tests.unit.server.harness import ok
from tests.unit.server.pages import done, words
from tests.unit.server.publishing import publish, submit

pytestmark = pytest.mark.anyio

MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture
async def moderator(server):
    return await server.account("Mia", "moderator")


async def test_a_moderator_sees_what_was_submitted_and_what_changed_and_no_draft(
    server, owner, route, moderator
):
    await owner.new_route(title="Geheimer Entwurf")
    first, second, third = [
        await owner.new_station(route, title=title, text="Hier steht eine Mühle.", position=[8, 50])
        for title in ("Eins", "Zwei", "Drei")
    ]
    await publish(server, owner, route)
    ok(await owner.post(f"{route}/next_edition"), 204)
    photo = {"sha256": await files.upload(owner, route, files.photo()), "caption": MARKUP}
    await owner.edit(
        first, title="Eins", text=f"Hier stand eine Mühle. {MARKUP}", position=[8, 50.001], photos=[photo]
    )
    ok(await owner.delete(third, headers=await owner.lock(third)))
    await owner.new_station(route, title=MARKUP, position=[8, 51], translations={"tr": {"text": "Değirmen"}})
    queue = words(await moderator.get("/moderation"))
    assert ("No route is waiting" in queue, "Geheim" in queue) == (True, False)

    edition = f"/moderation/editions/{await submit(server, owner, route, credit=MARKUP)}"
    assert edition in (await moderator.get("/moderation")).text
    page = await moderator.get(edition)
    for said in (
        "Changed: Eins",
        f"New: {MARKUP}",
        "Removed: Drei",
        "1 station is unchanged",
        "Moved by 111 m",
        "Translation: Türkçe Değirmen",
    ):
        assert said in words(page)
    assert f'data-map="{edition}/walk/map.json"' in page.text
    assert re.findall("<del>(.*?)</del>", page.text) == ["Klasse 4ä", " steht"]
    assert ("<img src=x" in page.text, owner.name in page.text, second[-36:] in page.text) == (
        False,
        False,
        False,
    )

    too_long = await moderator.post(
        f"{edition}/return", data={"reason": "Zu lang " * 300, "field": "return-reason"}
    )
    assert "Zu lang Zu lang" in words(too_long, 422)
    ok(await owner.delete(f"{route}/submission"), 204)
    assert "recalled or decided meanwhile" in words(await moderator.post(f"{edition}/approval"), 409)
    assert (await owner.read(route))["publication"]["edition"] == 1


async def test_the_reason_of_a_withdrawal_is_shown_to_whoever_reviews_the_next_edition(
    server, owner, route, moderator
):
    await owner.new_station(route, position=[8, 50])
    first = f"/moderation/editions/{await submit(server, owner, route)}"
    done(await moderator.post(f"{first}/approval"))
    done(await moderator.post(f"{first}/withdrawal", data={"reason": MARKUP}))
    second = await moderator.get(f"/moderation/editions/{await submit(server, owner, route)}")
    assert f"withdrew edition 1 {MARKUP}" in words(second)


async def test_a_report_needs_no_cookie_reaches_the_staff_and_is_deleted_when_dealt_with(
    server, post, owner, route, moderator
):
    await owner.new_station(route, position=[8, 50])
    await publish(server, owner, route)
    await post.next("mia@example.org")
    [(short,)], visitor = server.sql("SELECT short FROM signs"), server.visitor()
    refused = await visitor.post("/report", data={"about": f"/s/{short}", "text": " ", "contact": "Jörg"})
    assert (refused.status_code, 'value="Jörg"' in refused.text) == (422, True)
    for about in (f"/s/{short}", "//evil.test"):
        done(await visitor.post("/report", data={"about": about, "text": MARKUP, "contact": "Jörg"}))
    assert not visitor.cookies
    assert (await post.next("mia@example.org")).link.endswith("/moderation/reports")
    assert server.sql("SELECT count(*) FROM attempts WHERE rate = 'report_mails'") == [(1,)]

    page = await moderator.get("/moderation/reports")
    assert (words(page).count(MARKUP), "evil" in page.text, page.text.count("/moderation/editions/")) == (
        2,
        False,
        1,
    )
    assert re.search("Mühlenweg[^·]*· Alte Brücke", words(page))
    for closing in re.findall('action="([^"]*)"', page.text):
        done(await moderator.post(closing))
    assert "Jörg" not in server.dump()
