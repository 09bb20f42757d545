import pytest

from tests.unit.server.commands import succeed
from tests.unit.server.harness import ok
from trailkeep.demo import story

pytestmark = pytest.mark.anyio


async def test_the_demo_has_a_walk_a_group_contributions_and_two_links_that_sign_in(launch):
    server = await launch("", flags=["--demo"])
    await server.kill()
    await server.start()  # It finds its own data, and prints new links.
    printed = [(await server.process.stdout.readline()).decode().strip() for _ in range(5)]
    admin, member = server.browser(), server.browser()
    for browser, link, role in ((admin, printed[2], "admin"), (member, printed[4], "member")):
        me = ok(await browser.verify(token=link.removeprefix(f"{server.url}/#/sign-in/")))["me"]
        assert (me["role"], me["organisation"]) == (role, "Trailkeep")

    routes = {each["head"]["stage"]: each["head"] for each in await member.read("/api/routes")}
    assert (routes["published"]["publication"]["live"], routes["draft"]["group_open"]) == (True, True)
    assert await admin.role(f"/api/routes/{routes['draft']['id']}") == "editor"
    walk = f"/api/routes/{routes['published']['id']}"
    station = (await member.read(walk))["stations"][0]
    for file in (*station["photos"], *station["recordings"]):
        assert (await member.get(f"{walk}/media/{file['sha256']}")).status_code == 200
    assert len(await server.browser().read("/api/contributions")) == len(story.CONTRIBUTIONS) - 1
    name = routes["published"]["publication"]["name"]
    assert len(await server.browser().read("/api/contributions", walk=name)) == 2
    await succeed(server.settings, "check")


async def test_a_server_with_data_gets_no_demo(launch):
    server = await launch("")
    await server.guest()
    status, printed = await server.run("serve", "--demo", "--port", 0)
    assert (status, "already has data" in printed) == (2, True)
