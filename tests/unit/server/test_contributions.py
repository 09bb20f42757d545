"""Contributing, review and voting, through the API."""

import pytest

from tests.unit.server import files
from tests.unit.server.contributing import BENCH, approve, contribute, review, upload, vote
from tests.unit.server.harness import DAY, new_id, ok, refusal
from tests.unit.server.publishing import decide
from trailkeep.allowances.rates import Rate
from trailkeep.contributions import participation, voting, writing

pytestmark = pytest.mark.anyio


async def counts(browser, url):
    """Likes and dislikes by accounts, then by guests, then the browser's own vote."""
    found = await browser.read(url)
    return *found["votes"].values(), found["my_vote"]


async def test_two_people_of_one_name_each_have_a_vote_to_toggle_and_switch(server, owner, staff):
    url = await approve(staff, await contribute(owner, name="Kim"))
    one, other, account = await server.guest(), await server.guest(), await server.account("Kim")
    for kim in (one, other):
        ok(await kim.put("/api/me", json={"name": "Kim", "colour": "moss"}))
    for kim in (one, one, other, account):
        ok(await vote(kim, url, 1))
    assert await counts(one, url) == (1, 0, 2, 0, 1)
    ok(await vote(one, url, -1))
    ok(await vote(account, url, 0))
    assert await counts(one, url) == (0, 0, 1, 1, -1)
    assert (await other.read("/api/me/contributions"))["votes"] == {url[-36:]: 1}
    assert (await account.read("/api/me/contributions"))["votes"] == {}
    assert await one.read("/api/contributions") == [
        [url[-36:], BENCH["geometry"], "idea", "open", 1, 1, BENCH["title"]]
    ]

    assert refusal(await one.put(url, json=BENCH | {"title": "Meins", "name": "Kim"})) == (403, "forbidden")
    assert refusal(await one.delete(url)) == (403, "forbidden")
    assert [(await each.read(url))["mine"] for each in (owner, one, staff)] == [True, False, False]
    for path in (url, "/api/contributions", "/api/me/contributions"):
        said = (await staff.get(path)).text
        assert not any(each.id in said for each in (owner, one, other, account))
        assert owner.name not in said


@pytest.mark.parametrize("field", ["title", "description", "name", "geometry", "photo"])
@pytest.mark.parametrize("database", [""])
async def test_a_change_is_reviewed_again_and_after_a_warning_loses_its_votes(server, owner, staff, field):
    url = await approve(staff, await contribute(owner))
    ok(await vote(staff, url, 1))
    values = {"geometry": {"type": "Point", "coordinates": [9, 50]}, "photo": await upload(owner)}
    changed = BENCH | {field: values.get(field, "Anders"), "revision": 1}
    assert refusal(await owner.put(url, json=changed)) == (409, "votes_would_be_lost")
    assert await counts(staff, url) == (1, 0, 0, 0, 1)

    assert ok(await owner.put(url, json=changed | {"discard_votes": True}))["review"] == "pending"
    assert await counts(staff, url) == (0, 0, 0, 0, 0)
    assert await owner.read("/api/contributions") == []
    assert refusal(await vote(owner, url, 1)) == (403, "forbidden")
    unseen = await staff.put(f"{url}/review", json={"review": "approved", "revision": 1})
    assert refusal(unseen) == (412, "contribution_changed")


async def test_a_repeated_write_undoes_nothing_that_came_after_it(server, owner, staff):
    first = {"photo": await upload(owner)}
    url = await approve(staff, await contribute(owner, **first))
    ok(await vote(staff, url, 1))
    corrected = ok(await staff.put(f"{url}/correction", json=BENCH | {"title": "Bank", "revision": 1}))
    assert (corrected["corrected"], corrected["review"], corrected["photo"]) == (True, "approved", None)
    assert ok(await owner.put(url, json=BENCH | first))["title"] == "Bank"
    assert refusal(await owner.put(url, json=BENCH | {"revision": 1})) == (412, "contribution_changed")

    recategorised = BENCH | {"title": "Bank", "category": "other", "revision": 2}
    for _ in range(2):
        saved = ok(await owner.put(url, json=recategorised))
        assert (saved["revision"], saved["review"], saved["votes"]["account_likes"]) == (3, "approved", 1)
    for _ in range(2):
        ok(await owner.delete(url), 204)
    assert refusal(await owner.put(url, json=BENCH | first)) == (410, "contribution_removed")


async def test_a_contribution_appears_with_its_own_photo_or_not_at_all(server, owner, staff):
    url, sha256 = f"/api/contributions/{new_id()}", await upload(staff)
    missing = await owner.put(url, json=BENCH | {"photo": sha256})
    assert (refusal(missing), missing.json()["missing"]) == ((409, "files_missing"), {sha256: 0})
    assert (await owner.read("/api/me/contributions"))["contributions"] == []
    for sent, code in ((files.photo(1), "upload_corrupt"), (files.photo()[:-9], "upload_corrupt")):
        assert refusal(await owner.put(f"/api/contribution_photos/{sha256}", content=sent))[1] == code
    text = await owner.put(f"/api/contribution_photos/{files.digest(b'<svg/>')}", content=b"<svg/>")
    assert refusal(text) == (422, "not_a_photo")

    await upload(owner)
    await upload(owner)
    assert ok(await owner.put(url, json=BENCH | {"photo": sha256}))["photo"] == sha256
    assert len([path for path in server.settings.data.glob("*/*/*") if path.is_file()]) == 2


async def test_a_rejection_needs_a_reason_and_an_account_hears_each_decision_once(server, post, staff):
    author = await server.account("Ada")
    url = await contribute(author)
    assert refusal(await review(staff, url, review="rejected", reason=" ")) == (422, "reason_invalid")
    for _ in range(2):
        ok(await review(staff, url, review="rejected", reason="Zu ungenau"))
    assert "Zu ungenau" in (await post.next("ada@example.org")).text
    assert (await author.read(url))["reason"] == "Zu ungenau"

    again = ok(await author.put(url, json=BENCH | {"description": "Am Ufer", "revision": 1}))
    assert (again["review"], again["reason"]) == ("pending", "")
    await approve(staff, url)
    assert f"/contributions/{url[-36:]}" in (await post.next("ada@example.org")).text
    ok(await staff.put(f"{url}/response", json={"status": "planned", "reply": "Im Mai"}))
    assert (await server.visitor().read(url))["reply"] == "Im Mai"
    ok(await staff.delete(url), 204)
    deeds = server.sql("SELECT action FROM audit_log WHERE action LIKE 'contribution%' ORDER BY action")
    assert [deed.partition("_")[2] for (deed,) in deeds] == ["answered", "approved", "deleted", "rejected"]


async def test_contributing_and_voting_end_with_the_last_day_or_when_switched_off(server, owner, staff):
    url, other = await approve(staff, await contribute(owner)), f"/api/contributions/{new_id()}"
    await server.decide(votes_need_account=True)
    assert refusal(await vote(owner, url, 1)) == (403, "votes_need_account")
    await decide(server, staff, participation.set_last_day, "2027-01-15")
    server.now = (await owner.read("/api/participation"))["closes_at"] - 1
    assert server.now == 1_800_057_599  # 23:59:59 UTC on that day.
    ok(await vote(staff, url, 1))

    server.now += 1
    for refused in (await vote(staff, url, 0), await owner.put(other, json=BENCH)):
        assert refusal(refused) == (403, "contributions_closed")
    ok(await owner.put(url, json=BENCH))  # The repeat of a write that came in time.
    assert len(await owner.read("/api/contributions")) == 1

    await server.decide(contributions=False)
    for refused in (await owner.get("/api/contributions"), await owner.put(other, json=BENCH)):
        assert refusal(refused) == (403, "contributions_off")
    assert refusal(await server.visitor().get(url)) == (404, "not_found")
    ok(await owner.delete(url), 204)


async def test_one_address_brings_only_so_many_new_guests_to_a_vote(server, owner, staff, monkeypatch):
    monkeypatch.setattr(voting, "GUESTS_PER_ADDRESS_AND_CONTRIBUTION", Rate("voters", 2, seconds=DAY))
    monkeypatch.setattr(voting, "PER_ADDRESS", Rate("votes", 7))
    url, other = [await approve(staff, await contribute(owner)) for _ in range(2)]
    for value in (1, 0, -1, 1):
        ok(await vote(owner, url, value))
    ok(await vote(await server.guest(), url, 1))
    late = await server.guest()
    assert refusal(await vote(late, url, 1)) == (429, "too_many_requests")
    ok(await vote(late, other, 1))
    ok(await vote(staff, url, 1))
    assert refusal(await vote(staff, other, 1)) == (429, "too_many_requests")
    ok(await vote(await server.guest("198.51.100.7"), url, 1))


async def test_what_waits_for_review_is_bounded_however_many_guests_send_it(
    server, owner, staff, monkeypatch
):
    monkeypatch.setattr(writing, "MOST_WAITING_EACH", 1)
    monkeypatch.setattr(writing, "MOST_WAITING", 2)
    url = await contribute(owner, photo=await upload(owner))
    ok(await owner.put(url, json=BENCH | {"title": "Anders", "photo": files.digest(files.photo())}))
    assert refusal(await owner.put(f"/api/contributions/{new_id()}", json=BENCH)) == (409, "too_many_waiting")
    await contribute(await server.guest())
    late, photo = await server.guest("198.51.100.7"), files.photo(1)
    assert refusal(await late.put(f"/api/contributions/{new_id()}", json=BENCH)) == (409, "too_many_waiting")

    [(stored,)] = server.sql("SELECT length FROM contribution_photos")
    server.app.state.services.files.quota_bytes = stored * 3 // 2
    full = await late.put(f"/api/contribution_photos/{files.digest(photo)}", content=photo)
    assert refusal(full) == (409, "too_many_waiting")
    await approve(staff, url)
    await contribute(late, photo=await upload(late, photo))
    assert len(list(server.settings.data.glob("files/*/*"))) == 2
