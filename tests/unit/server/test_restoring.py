import gzip
import re
import tarfile
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.unit.server import files
from tests.unit.server.commands import succeed, trailkeep
from tests.unit.server.harness import NEW, keyed, new_id, ok, refusal, running, until
from trailkeep.backups import archive

pytestmark = pytest.mark.anyio


async def restore(server, backup):
    async with server.stopped():
        return await succeed(server.settings, "restore", backup)


def saved_in(printed):
    return Path(re.search(r"is saved in (.+)\.\n", printed)[1])


def without_epochs(dump):
    return [line for line in dump.splitlines() if not line.startswith(("server ", "past_epochs "))]


def on_disk(server):
    return {path: path.read_bytes() for path in server.settings.data.glob("*/**/*") if path.is_file()}


def rewritten(backup, parts=None, **manifest):
    """The bytes of a backup with other content, and the checksum that goes with that."""
    target = backup.with_suffix(".rewritten")
    with backup.open("rb") as source, target.open("wb") as file:
        reader = archive.Reader(backup, source)
        with archive.writing(file, replace(reader.manifest, **manifest)) as writer:
            for name, content in (
                {part.name: part.read() for part in reader.parts()} | (parts or {})
            ).items():
                writer.add_bytes(name, content)
    return target.read_bytes()


@pytest.mark.parametrize("target", ["sqlite", "postgres"])
async def test_a_backup_moves_everything_to_a_new_machine_with_either_database(
    server, member, route, backup, original, tmp_path, request, target
):
    before, photo = server.dump(), await member.get(f"{route}/media/{original.name}")
    new = {"data": tmp_path / "neu" / "data", "database": ""}
    if target == "postgres":
        new["database"] = request.getfixturevalue("empty_postgres")
    await succeed(replace(server.settings, **new), "restore", backup)
    await server.restart(**new)

    assert without_epochs(server.dump()) == without_epochs(before)
    assert (await member.get(f"{route}/media/{original.name}")).content == photo.content
    await member.new_station(route)
    await succeed(server.settings, "check")


async def test_a_restore_goes_back_and_mends_files(server, owner, route, station, backup, original):
    before = server.dump()
    await owner.edit(
        station, text="Später", photos=[{"sha256": await files.upload(owner, route, files.photo(1))}]
    )
    later = await owner.new_route()
    original.write_bytes(b"rot")
    await restore(server, backup)

    assert without_epochs(server.dump()) == without_epochs(before)
    assert refusal(await owner.get(later)) == (404, "not_found")
    assert original.read_bytes() == files.photo()
    await succeed(server.settings, "check")


async def test_each_restore_begins_an_epoch_and_says_what_is_intact(server, owner, route, station, backup):
    first = await owner.read(route)
    await owner.edit(station, text="Später")
    await restore(server, backup)
    second = await owner.read(route)
    changes = await owner.read(f"{route}/changes", epoch=first["epoch"], since=first["version"] + 1)

    assert (changes["whole"], changes["intact_until"]) == (True, first["version"])
    assert await owner.read("/api/epoch") == {"epoch": second["epoch"]}
    stale = await owner.put(route, json={"title": "Neu"}, headers={"If-Match": first["revision"]})
    assert refusal(stale) == (412, "stale")

    await restore(server, backup)
    changes = await owner.read(f"{route}/changes", epoch=second["epoch"], since=second["version"])
    assert len({first["epoch"], second["epoch"], changes["head"]["epoch"]}) == 3
    assert changes["intact_until"] == first["version"]  # Although the backup never knew that epoch.


async def test_receipts_survive_a_restore_but_locks_and_unfinished_uploads_do_not(
    server, owner, route, station, tmp_path
):
    write = {"url": f"{route}/stations/{new_id()}", "json": {"title": "Tor"}, "headers": NEW | keyed()}
    receipt = ok(await owner.put(**write), 201)
    await owner.lock(station)
    await files.begin(owner, route, files.photo(), 100)
    await succeed(server.settings, "backup", tmp_path / "b.tar")
    await restore(server, tmp_path / "b.tar")

    assert ok(await owner.put(**write), 201) == receipt
    ok(await owner.get(f"{station}/lock"), 204)
    assert (await owner.head(files.location(route, files.photo()))).status_code == 404
    await files.upload(owner, route, files.photo())
    await succeed(server.settings, "check")


async def test_a_restore_can_be_undone(server, owner, route, backup):
    await owner.new_station(route, photos=[{"sha256": await files.upload(owner, route, files.photo(1))}])
    before = server.dump()
    await restore(server, saved_in(await restore(server, backup)))
    assert without_epochs(server.dump()) == without_epochs(before)
    await succeed(server.settings, "check")


async def test_a_bad_archive_is_explained_and_changes_nothing(server, owner, route, backup, original):
    whole = backup.read_bytes()
    with tarfile.open(backup) as tar:
        manifest, rows, *_, photo, checksum = tar.getmembers()

    def flipped(place):
        return whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]

    archives = [
        (b"", "not a Trailkeep backup"),
        (files.photo(), "not a Trailkeep backup"),
        (gzip.compress(whole), "unpack it first"),
        *(
            (whole[:end], "cut short")
            for end in (100, 600, rows.offset, photo.offset_data + 9, checksum.offset)
        ),
        (flipped(manifest.offset_data), "damaged"),
        (flipped(whole.index(b'"format": 1') + 10), "damaged"),
        (flipped(rows.offset + 3), "damaged"),
        (flipped(rows.offset_data + 20), "damaged"),
        (flipped(photo.offset_data + 20), "damaged"),
        (flipped(checksum.offset_data), "damaged"),
        (rewritten(backup, format=2), "newer release"),
        (rewritten(backup, revision="9999"), "newer release"),
        (rewritten(backup, {"../outside": b"x"}), "'../outside'"),
    ]
    await owner.new_station(route)
    original.unlink()
    before = server.dump(), on_disk(server)
    async with server.stopped():
        for place, (content, cause) in enumerate(archives):
            backup.write_bytes(content)
            status, printed = await trailkeep(server.settings, "restore", backup)
            assert (status, cause in printed) == (2, True), (place, printed)
            assert (server.dump(), on_disk(server)) == before, place
        backup.unlink()
        status, printed = await trailkeep(server.settings, "restore", backup)
    assert (status, "No such file" in printed) == (2, True), printed


async def test_rows_that_do_not_fit_their_table_leave_the_database(server, owner, route, backup):
    await owner.new_station(route)
    before, edited = server.dump(), backup.with_name("edited.tar")
    async with server.stopped():
        for table, rows in (
            ("gnomes", gzip.compress(b"[1]")),
            ("users", gzip.compress(b"[1]")),
            ("users", b"?"),
        ):
            edited.write_bytes(rewritten(backup, {f"tables/{table}/0.jsonl.gz": rows}))
            status, printed = await trailkeep(server.settings, "restore", edited)
            assert (status, f"rows of {table}" in printed) == (2, True), printed
    assert server.dump() == before


async def test_a_restore_that_fails_at_its_last_step_leaves_the_database(
    server, owner, route, backup, monkeypatch
):
    def interrupt(tx, replaced):
        raise KeyboardInterrupt

    await owner.new_station(route)
    before = server.dump()
    monkeypatch.setattr("trailkeep.backups.restoring.begin_new_epoch", interrupt)
    async with server.stopped():
        assert await trailkeep(server.settings, "restore", backup) == (130, "trailkeep: Interrupted.\n")
    assert server.dump() == before


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
async def test_a_restore_leaves_the_tables_of_another_program(server, backup):
    server.sql("CREATE TABLE gnomes AS SELECT 'Rumpel' AS name")
    await restore(server, backup)
    assert server.sql("SELECT name FROM gnomes") == [("Rumpel",)]


async def test_a_server_with_another_folder_on_the_same_database_stops_a_restore(postgres, tmp_path):
    async with running(tmp_path, postgres) as server:
        await succeed(server.settings, "backup", tmp_path / "b.tar")
        before = server.dump()
        elsewhere = replace(server.settings, data=tmp_path / "elsewhere")
        status, printed = await trailkeep(elsewhere, "restore", tmp_path / "b.tar")
        assert (status, "Stop it first" in printed) == (2, True), printed
        assert server.dump() == before


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
@pytest.mark.parametrize("start", [0, 8192], ids=["header", "pages"])
async def test_a_ruined_database_file_is_reported_set_aside_and_replaced(server, backup, start):
    before, path = server.dump(), server.settings.data / "trailkeep.sqlite3"
    async with server.stopped():
        ruined = path.read_bytes()[:start].ljust(path.stat().st_size, b"\xff")
        path.write_bytes(ruined)
        status, printed = await trailkeep(server.settings, "check")
        assert (status, "The database is damaged" in printed) == (1, True), printed
        printed = await succeed(server.settings, "restore", backup)
    assert (saved_in(printed) / path.name).read_bytes() == ruined
    assert without_epochs(server.dump()) == without_epochs(before)


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
async def test_after_a_move_to_postgres_no_command_uses_the_old_file(
    server, backup, empty_postgres, tmp_path
):
    old = server.settings
    await server.stop()
    printed = await succeed(replace(old, database=empty_postgres), "restore", backup)
    status, refused = await trailkeep(old, "backup", tmp_path / "night.tar")
    server.settings = replace(old, database=empty_postgres)
    await server.start()
    assert (status, "There is no database" in refused) == (2, True), refused
    assert "into the PostgreSQL database" in printed
    assert ("is moved to" in printed, len(list(old.data.glob("backups/*/trailkeep.sqlite3")))) == (True, 1)


async def test_a_restore_brings_back_no_link_that_was_used_and_no_mail_that_has_gone(server, post, tmp_path):
    post.refusals = ["451 Try later"]
    ok(await server.visitor().post("/api/auth/magic_link", json={"email": "anna@example.org"}))
    await until(lambda: "451" in str(server.sql("SELECT last_error FROM jobs")))
    await succeed(server.settings, "backup", tmp_path / "walks.tar")
    server.now += 60
    mail = await post.next("anna@example.org")
    ok(await server.visitor().verify(token=mail.token))
    async with server.stopped():
        await succeed(server.settings, "restore", tmp_path / "walks.tar")
        assert server.sql("SELECT * FROM jobs") == []
    assert refusal(await server.visitor().verify(token=mail.token)) == (410, "link_lapsed")
