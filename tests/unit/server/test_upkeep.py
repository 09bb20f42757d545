import asyncio

import pytest

from tests.unit.server import files
from tests.unit.server.commands import succeed
from tests.unit.server.harness import DAY, NEW, PATIENCE, new_id, ok, refusal, resource
from trailkeep.backups import originals
from trailkeep.upkeep import daily
from trailkeep.upkeep.files import FileCleaner

pytestmark = pytest.mark.anyio
PHOTO = files.photo(7)
SHA256 = files.digest(PHOTO)


async def clean(server, after=0):
    server.now += after
    services = server.app.state.services
    cleaner = FileCleaner(services.database, services.files, server.settings.data)
    return await daily.clean_up(services.database, cleaner)


async def goes_after(server, seconds, is_there):
    assert await clean(server, seconds - 1)
    assert is_there()
    assert await clean(server, 1)
    assert not is_there()


def stored(server, route, kind="files"):
    return sorted(path.name for path in (server.settings.data / kind / route[-36:]).glob("*"))


def leave_over(server, route):
    folder = server.settings.data / "files" / route[-36:]
    folder.mkdir(exist_ok=True)
    (folder / SHA256).write_bytes(PHOTO)


def before_each_write(server, monkeypatch, function, interlude):
    """Lets something happen between the clean-up's look and one of its writes."""
    database = server.app.state.services.database
    write = database.write

    async def late(unit):
        if getattr(getattr(unit, "func", None), "__name__", "") == function:
            await interlude()
        return await write(unit)

    monkeypatch.setattr(database, "write", late)


async def test_the_trash_is_emptied_after_30_days(server, owner, route, original):
    ok(await owner.delete(resource(route)), 204)
    await goes_after(server, 30 * DAY, lambda: server.sql("SELECT * FROM resources"))
    assert not original.exists()
    await succeed(server.settings, "check")


async def test_a_guests_route_goes_to_the_trash_a_year_after_anyone_opened_it(server, owner, route):
    await (await server.account("Ada")).new_route()
    server.now += 100 * DAY
    await owner.read(route)
    await goes_after(
        server, 365 * DAY, lambda: len(server.sql("SELECT * FROM resources WHERE trashed_at IS NULL")) == 2
    )
    assert server.sql("SELECT id FROM resources WHERE trashed_at > 0") == [(route[-36:],)]
    await goes_after(server, 30 * DAY, lambda: server.sql("SELECT * FROM users WHERE id = ?", owner.id))


async def test_an_empty_guest_goes_after_30_days_away_and_nobody_else_does(
    server, owner, route, member, monkeypatch
):
    monkeypatch.setattr(daily, "BATCH", 2)
    ada, knocker, back = await server.account("Ada"), await server.guest(), await server.guest()
    server.sql("INSERT INTO knocks VALUES ('k', ?, ?, false, ?)", route[-36:], knocker.id, server.now)
    empty = {(await server.guest()).id for _ in range(5)}
    empty.add((lapsing := await server.guest()).id)
    ok(await lapsing.join())
    viewer = await server.viewer(owner, route)
    server.now += DAY
    await back.read("/api/me")
    await member.read(route)
    await goes_after(server, 29 * DAY, lambda: empty & {id for (id,) in server.sql("SELECT id FROM users")})
    assert {id for (id,) in server.sql("SELECT id FROM users")} == {
        each.id for each in (owner, member, viewer, ada, knocker, back)
    }


async def test_a_history_keeps_the_name_of_an_empty_guest(server, owner, route, member):
    station = await member.new_station(route)
    key = ok(await member.post("/api/me/recovery_key"))["key"]
    ok(await member.post(resource(route) + "/leave"), 204)
    await clean(server, 30 * DAY)
    assert (await owner.station(station))["changed"]["title"]["name"] == member.name
    assert await member.read("/api/me") is None
    assert refusal(await member.post("/api/auth/recover", json={"key": key})) == (404, "recovery_key_wrong")


async def test_a_session_goes_after_a_year_idle(server):
    await server.account("Ada")
    await goes_after(server, 365 * DAY, lambda: server.sql("SELECT * FROM sessions"))


async def test_tokens_go_7_days_after_their_use_or_end(server):
    now = server.now
    for name, used_at in (("used", now), ("lapsed", None)):
        server.sql(
            "INSERT INTO tickets VALUES (?, ?, 'sign_in', '', '/', NULL, NULL, 0, 0, ?, ?)",
            name,
            name,
            now + 900,
            used_at,
        )
    server.sql("INSERT INTO invitation_codes VALUES ('c', 'c', '', NULL, 1, 0, ?)", now + 1000)
    await goes_after(server, 7 * DAY, lambda: server.sql("SELECT * FROM tickets WHERE id = 'used'"))
    await goes_after(server, 900, lambda: server.sql("SELECT * FROM tickets"))
    await goes_after(server, 100, lambda: server.sql("SELECT * FROM invitation_codes"))


async def test_a_start_cleans_up_and_forgets_network_addresses_and_the_rounds_go_on(server, monkeypatch):
    monkeypatch.setattr(daily, "DAY", 0.01)
    await server.guest("198.51.100.7")
    server.now += DAY
    await server.restart()
    assert "198.51.100.7" not in server.dump()
    server.now += 29 * DAY
    async with asyncio.timeout(PATIENCE):
        while await asyncio.to_thread(server.sql, "SELECT * FROM users"):
            pass


async def test_a_file_that_no_save_named_goes_after_7_days_and_is_refunded(
    server, owner, route, station, original
):
    await owner.edit(station, photos=[])
    charged = server.sql("SELECT sum(stored_bytes) FROM users")
    await files.upload(owner, route, PHOTO)
    assert (await owner.get(f"{route}/media/{SHA256}")).is_success
    await goes_after(server, 7 * DAY, lambda: SHA256 in stored(server, route))
    assert (stored(server, route), stored(server, route, "derived")) == ([original.name], [])
    assert server.sql("SELECT sum(stored_bytes) FROM users") == charged
    await succeed(server.settings, "check")


@pytest.mark.parametrize("moment", ["_drop_unnamed", "_hide", "_put_back"])
@pytest.mark.parametrize("claim", ["save", "upload"])
async def test_a_file_that_is_claimed_while_it_is_being_deleted_is_never_lost(
    server, owner, route, monkeypatch, moment, claim
):
    await files.upload(owner, route, PHOTO)
    station, content = f"{route}/stations/{new_id()}", {"title": "Tor", "photos": [{"sha256": SHA256}]}

    async def send():
        if claim == "upload" or (await owner.put(station, json=content, headers=NEW)).status_code == 409:
            await files.upload(owner, route, PHOTO)
            ok(await owner.put(station, json=content, headers=NEW), 201)

    before_each_write(server, monkeypatch, moment, send)
    assert await clean(server, 7 * DAY)
    assert (await owner.station(station))["photos"]
    assert stored(server, route) == [SHA256]
    await succeed(server.settings, "check")


@pytest.mark.parametrize("step", ["_erase", "_lapse", "_delete_guests"])
async def test_what_comes_back_into_use_at_the_last_moment_stays(server, owner, route, monkeypatch, step):
    idle = await server.guest()
    if step == "_erase":
        ok(await owner.delete(resource(route)), 204)
    use = {
        "_erase": lambda: owner.post(f"/api/trash/{route[-36:]}/restore"),
        "_lapse": lambda: owner.get(route),
        "_delete_guests": lambda: idle.get("/api/me"),
    }
    server.now += 200 * DAY
    await owner.read("/api/me")
    before_each_write(server, monkeypatch, step, use[step])
    assert await clean(server, 165 * DAY if step == "_lapse" else 0)
    assert await (idle.read("/api/me") if step == "_delete_guests" else owner.read(route))


async def test_a_file_with_no_row_goes_7_days_after_that_is_seen_and_a_restore_starts_the_count_again(
    server, route, original, backup
):
    lost_route = new_id()
    for each in (route, lost_route):
        leave_over(server, each)
    await clean(server, 20 * DAY)
    await clean(server, 6 * DAY)
    async with server.stopped():
        await succeed(server.settings, "restore", backup)
    await clean(server)
    await goes_after(server, 7 * DAY, lambda: SHA256 in stored(server, route))
    assert stored(server, route) == [original.name]
    assert not original.parent.with_name(lost_route).exists()


async def test_bytes_in_place_wait_for_their_upload_to_be_confirmed(server, owner, route):
    leave_over(server, route)
    await clean(server)
    server.sql(
        "INSERT INTO uploads VALUES ('u', ?, ?, ?, ?, ?)",
        route[-36:],
        owner.id,
        SHA256,
        len(PHOTO),
        server.now + 7 * DAY,
    )
    await clean(server, 7 * DAY)
    assert stored(server, route) == [SHA256]


async def test_a_deletion_that_was_cut_short_is_finished_or_undone(server, route, original):
    original.rename(original.with_suffix(".hidden"))
    original.with_name(f"{SHA256}.hidden").write_bytes(PHOTO)
    await clean(server)
    assert stored(server, route) == [original.name]


@pytest.mark.parametrize("command", ["backup", "check"])
async def test_no_file_is_deleted_under_a_backup_or_a_check(
    server, owner, route, original, monkeypatch, tmp_path, command
):
    other = await owner.new_route()
    await files.upload(owner, other, PHOTO)
    ok(await owner.delete(resource(route)), 204)
    loop, names, finished = asyncio.get_running_loop(), originals.Listing.__iter__, []

    async def erase():
        finished.append(await clean(server, 30 * DAY))
        async with asyncio.timeout(PATIENCE):  # The erasure's own job has had its try.
            while await asyncio.to_thread(server.sql, "SELECT * FROM jobs WHERE last_error = ''"):
                pass

    def after_the_snapshot(listing):
        asyncio.run_coroutine_threadsafe(erase(), loop).result()
        return names(listing)

    monkeypatch.setattr(originals.Listing, "__iter__", after_the_snapshot)
    await succeed(server.settings, command, *([tmp_path / "b.tar"] if command == "backup" else []))
    assert finished == [False]
    assert await clean(server)
    assert stored(server, route) == stored(server, other) == []


async def test_clean_ups_that_run_at_once_refund_once(server, owner, route, original):
    await files.upload(owner, await owner.new_route(), PHOTO)
    ok(await owner.delete(resource(route)), 204)
    server.now += 30 * DAY
    assert await asyncio.gather(*(clean(server) for _ in range(4))) == [True] * 4
    assert server.sql("SELECT * FROM files") == []
    await succeed(server.settings, "check")
