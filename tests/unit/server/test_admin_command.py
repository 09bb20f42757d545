import time

import httpx
import pytest

from tests.unit.server.commands import succeed, trailkeep
from tests.unit.server.harness import ok, refusal
from tests.unit.server.test_command import serving

anyio = pytest.mark.anyio


@anyio
async def test_the_shell_makes_an_admin_and_signs_them_in_while_the_server_runs(server):
    server.now, settings, browser = time.time(), server.settings, server.visitor()
    server.sql("INSERT INTO organisations VALUES ('o', 'Heimatverein', 0)")
    await succeed(
        settings, "admin", "create", "Ada@example.org", "--name", "Ada L", "--organisation", "heimatverein"
    )
    await succeed(settings, "admin", "role", "ada@example.org", "admin")
    link = await succeed(
        settings, "admin", "sign-in-link", "ada@example.org", "--url", "https://walks.example"
    )
    start, _, token = link.strip().rpartition("/")
    assert start == "https://walks.example/#/sign-in"
    me = ok(await browser.post("/api/auth/verify", json={"token": token}))["me"]
    assert refusal(await server.visitor().post("/api/auth/verify", json={"token": token})) == (
        410,
        "link_used",
    )
    line = f"{me['id']}\tadmin\tactive\tada@example.org\tAda L\tHeimatverein\n"
    assert [await succeed(settings, "admin", "users", *words) for words in ([], ["ada"], ["bob"])] == [
        line,
        line,
        "",
    ]
    assert (await browser.get("/admin/log")).text.count("Command line") == 3


@anyio
async def test_a_guests_link_brings_their_routes_to_another_browser(server, owner, route):
    assert owner.id in await succeed(server.settings, "admin", "users", "--role", "guest")
    link, browser = await succeed(server.settings, "admin", "sign-in-link", owner.id), server.visitor()
    ok(await browser.post("/api/auth/recover", json={"key": link.strip()}))
    assert (await browser.read(route))["mine"]


@anyio
async def test_deactivating_holds_at_once_and_each_refusal_names_its_cause(server, owner):
    mia, _ = await server.account("Mia"), await server.account("Ada", "admin")
    await succeed(server.settings, "admin", "deactivate", mia.id)
    assert await mia.read("/api/me") is None
    for arguments, cause in [
        (["sign-in-link", "mia@example.org"], "is deactivated"),
        (["sign-in-link", "nobody@example.org"], "Nobody has"),
        (["create", "mia@example.org"], "already an account"),
        (["create", "mia"], "not a mail address"),
        (["create", "a@example.org", "--organisation", "Chor"], "No organisation"),
        (["role", "ada@example.org", "member"], "only admin"),
        (["role", owner.id, "admin"], "is a guest"),
    ]:
        status, printed = await trailkeep(server.settings, "admin", *arguments)
        assert (status, cause in printed) == (2, True), printed
    assert "\tactive\t" in await succeed(server.settings, "admin", "activate", mia.id)


def test_each_start_prints_one_link_until_there_is_an_admin(tmp_path, database):
    def start(workers):
        return serving("--data", tmp_path, "--database", database, "--workers", str(workers))

    def rest(process):
        process.terminate()
        return process.stdout.read()

    with start(2 if database else 1) as (process, address):
        [ended] = [word for word in rest(process).split() if word.startswith(f"{address}/#/sign-in/")]
    with start(1) as (process, address):
        process.stdout.readline()
        for link, status in ((ended, 404), (process.stdout.readline(), 200)):
            form = {
                "token": link.rpartition("/")[2],
                "email": "a@example.org",
                "name": "A",
                "password": "x" * 10,
            }
            ok(httpx.post(f"{address}/api/auth/set_up", json=form, trust_env=False), status)
    if not database:
        with start(1) as (process, _):
            assert rest(process) == ""
