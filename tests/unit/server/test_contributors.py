"""Contributions, votes and photos through sign-in, export, deletion, clean-up and backups."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.unit.server import files
from tests.unit.server.commands import succeed, trailkeep
from tests.unit.server.contributing import BENCH, approve, contribute, review, upload, vote
from tests.unit.server.harness import DAY, ok, refusal, running, until
from trailkeep.upkeep.daily import clean_up
from trailkeep.upkeep.files import FileCleaner

pytestmark = pytest.mark.anyio


def stored(server):
    return list(server.settings.data.glob("files/*/*"))


async def test_what_a_guest_did_follows_them_into_an_account_and_goes_with_it(server, post, owner, staff):
    mine = await approve(staff, await contribute(owner, photo=await upload(owner)))
    both, taken_back = [await approve(staff, await contribute(staff)) for _ in range(2)]
    account = await server.account("Ada")
    for url, value in ((both, -1), (taken_back, -1), (taken_back, 0)):
        ok(await vote(account, url, value))
    for url in (mine, both, taken_back):
        ok(await vote(owner, url, 1))

    ok(await owner.verify(token=(await post.request(owner, "ada@example.org")).token))
    votes = {mine[-36:]: 1, both[-36:]: -1, taken_back[-36:]: 1}
    assert (await account.read("/api/me/contributions"))["votes"] == votes
    counts = [[*(await staff.read(url))["votes"].values()] for url in (mine, both, taken_back)]
    assert counts == [[1, 0, 0, 0], [0, 1, 0, 0], [1, 0, 0, 0]]
    export = ZipFile(BytesIO((await account.get("/api/me/export")).content))
    held = json.loads(export.read("contributions.json"))
    assert ([each["title"] for each in held["contributions"]], held["votes"]) == ([BENCH["title"]], votes)
    assert export.read(f"contributions/{mine[-36:]}.jpg") == stored(server)[0].read_bytes()

    ok(await account.delete("/api/me"), 204)
    assert [mark[4:6] for mark in await staff.read("/api/contributions")] == [[0, 0], [0, 0]]
    await until(lambda: not stored(server))


async def test_the_clean_up_takes_only_the_rejected_and_the_unused(server, owner, staff):
    kept = await approve(staff, await contribute(owner, photo=await upload(owner)))
    rejected = await contribute(owner, photo=await upload(owner, files.photo(1)))
    ok(await review(staff, rejected, review="rejected", reason="Nein"))
    voter, idle = await server.guest(), await server.guest()
    ok(await vote(voter, kept, 1))
    await upload(idle, files.photo(2))
    services = server.app.state.services
    for days in (31, 8):
        server.now += days * DAY
        assert await clean_up(
            services.database, FileCleaner(services.database, services.files, server.settings.data)
        )
    await until(lambda: len(stored(server)) == 1)
    assert [await each.read("/api/me") is not None for each in (owner, voter, idle)] == [True, True, False]
    assert (await voter.get(f"{kept}/photos/{files.digest(files.photo())}")).content == stored(server)[
        0
    ].read_bytes()
    assert refusal(await owner.get(rejected)) == (404, "not_found")


@pytest.mark.parametrize("database", [""])
async def test_photos_are_backed_up_and_checked_and_so_are_the_counts(server, owner, staff, tmp_path):
    sha256 = await upload(owner)
    url = await approve(staff, await contribute(owner, photo=sha256))
    ok(await vote(owner, url, 1))
    await succeed(server.settings, "check")
    await succeed(server.settings, "backup", tmp_path / "backup.tar")
    (tmp_path / "other").mkdir()
    async with running(tmp_path / "other") as other:
        async with other.stopped():
            await succeed(other.settings, "restore", tmp_path / "backup.tar")
        assert (await other.visitor().get(f"{url}/photos/{sha256}")).content == stored(server)[0].read_bytes()

    stored(server)[0].unlink()
    server.sql("UPDATE contributions SET guest_likes = 2")
    status, printed = await trailkeep(server.settings, "check")
    assert (status, "is missing" in printed, "counts do not match" in printed) == (1, True, True)
