import re

import pytest

from tests.unit.server import files
from tests.unit.server.harness import (
    DAY,
    MINUTE,
    NEW,
    new_id,
    ok,
    refusal,
)

pytestmark = pytest.mark.anyio


async def operations_under(server, route, station, sha256, user_id):
    """Every method and URL that the API's description has for a route."""
    values = {"route_id": route[-36:], "station_id": station[-36:], "sha256": sha256, "user_id": user_id}
    values |= {"resource_id": route[-36:], "team_id": new_id(), "invitation_id": new_id(), "role": "viewer"}
    paths = (await server.visitor().read("/api/schema/openapi.json"))["paths"]
    found = [
        (method, path.format(**values))
        for path in paths
        if re.search("{(route|resource)_id}", path)
        for method in paths[path]
    ]
    assert len(found) > 20
    return found


async def test_to_a_stranger_everything_under_a_route_is_as_if_it_did_not_exist(
    server, owner, member, route, station
):
    sha256 = await files.upload(owner, route, files.photo())
    for stranger in (server.visitor(), await server.guest()):
        for method, url in await operations_under(server, route, station, sha256, member.id):
            real = await stranger.request(method, url)
            absent = await stranger.request(method, url.replace(route[-36:], new_id()))
            assert real.status_code == 404, (method, url)
            assert (real.content, real.headers) == (absent.content, absent.headers)


async def test_a_viewer_reads_and_cannot_write(server, owner, member, route, station):
    sha256 = await files.upload(owner, route, files.photo())
    viewer = await server.viewer(owner, route)
    assert (await viewer.read(route))["role"] == "viewer"
    assert (await viewer.get(f"{route}/media/{sha256}")).status_code == 200
    for method, url in await operations_under(server, route, station, sha256, member.id):
        if method in ("put", "post", "patch", "delete") and not url.endswith("/leave"):
            assert refusal(await viewer.request(method, url)) == (403, "forbidden"), (method, url)
    well_formed = await viewer.put(f"{route}/stations/{new_id()}", json={"title": "Tür"}, headers=NEW)
    assert refusal(well_formed) == (403, "forbidden")


async def test_the_highest_grant_wins_and_closing_takes_only_the_codes(server, owner, member, route):
    viewer = await server.viewer(owner, route)
    ok(await viewer.join())
    assert (await viewer.read(route))["role"] == "editor"
    ok(await owner.delete(f"{route}/code"), 204)
    assert (await viewer.read(route))["role"] == "viewer"


async def test_no_other_spelling_of_an_id_reaches_or_shadows_a_route(server, owner, route):
    stranger, route_id = await server.guest(), route[-36:]
    escaped = "".join(f"%{ord(character):02x}" for character in route_id)
    for spelling in (route_id.upper(), route_id.replace("-", ""), f"0{route_id}", escaped, f"{route_id}%00"):
        url = f"/api/routes/{spelling}"
        assert refusal(await stranger.get(url)) == (404, "not_found")
        assert refusal(await stranger.put(url, json={"title": "Meins"}, headers=NEW)) == (404, "not_found")


async def test_a_station_is_reached_only_through_its_own_route(server, station):
    stranger = await server.guest()
    own_route = await stranger.new_route()
    assert refusal(await stranger.post(f"{own_route}/stations/{station[-36:]}/lock")) == (404, "not_found")


async def test_a_request_cannot_name_its_own_rights(owner, member, route):
    headers = {"If-Match": (await member.get(route)).headers["etag"]}
    answer = await member.put(route, json={"title": "Meins", "owner": member.id}, headers=headers)
    assert refusal(answer) == (400, "malformed_request")
    seen = await member.read(route)
    assert (seen["role"], seen["mine"], seen["owner"]["id"]) == ("editor", False, owner.id)
    assert (await owner.read(route))["mine"]


async def test_each_person_lists_only_what_they_can_reach(server, owner, member, route, station):
    server.now += 1
    own = await member.new_route()
    listed = [(entry["head"]["id"], entry["station_count"]) for entry in await member.read("/api/routes")]
    assert listed == [(own[-36:], 0), (route[-36:], 1)]
    assert len(await owner.read("/api/routes")) == 1
    assert await (await server.guest()).read("/api/routes") == []


async def test_access_by_code_ends_30_days_after_its_last_use(server, owner, member, route):
    for _ in range(2):
        server.now += 29 * DAY
        await member.read(route)
    server.now += 29 * DAY
    assert await member.read("/api/routes")
    server.now += DAY
    assert refusal(await member.get(route)) == (404, "not_found")
    assert await member.read("/api/routes") == []
    assert (await owner.read(f"{route}/members"))["members"] == []
    ok(await owner.choose(route))
    ok(await member.join())


async def test_reading_writes_nothing_within_the_hour(server, member, route):
    before = server.dump()
    server.now += 59 * MINUTE
    await member.read(route)
    assert server.dump() == before
