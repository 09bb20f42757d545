import json
from importlib.resources import files as package_files
from typing import get_args

import pytest

from tests.unit.server.harness import (
    NEW,
    new_id,
    ok,
    refusal,
)
from trailkeep_core.problems import Code

pytestmark = pytest.mark.anyio

PROXY = "10.0.0.1"


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "http://walks.test:81"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://other.test", "X-Forwarded-Host": "other.test"},
    ],
)
async def test_a_write_from_another_origin_is_refused(server, headers):
    visitor = server.visitor()
    assert refusal(await visitor.post("/api/session", headers=headers)) == (403, "foreign_origin")
    ok(await visitor.get("/api/health", headers=headers))


async def test_a_plain_http_page_cannot_write_to_the_https_site(server):
    visitor = server.visitor(url="https://walks.test")
    own = {"Origin": "https://walks.test", "Sec-Fetch-Site": "same-origin"}
    ok(await visitor.post("/api/session", headers=own))
    answer = await visitor.post("/api/session", headers={"Origin": "http://walks.test"})
    assert refusal(answer) == (403, "foreign_origin")


async def test_the_public_address_is_an_own_origin_whatever_host_the_proxy_sends(server):
    await server.restart(public_url="https://Wege.example:443/")
    answer = await server.visitor().post("/api/session", headers={"Origin": "https://wege.example"})
    assert "Secure" in answer.headers["set-cookie"]


async def test_forwarded_headers_count_only_from_a_configured_proxy(server):
    await server.restart(trusted_proxies="10.0.0.0/24")
    forwarded = {"X-Forwarded-For": "198.51.100.1, 203.0.113.9", "X-Forwarded-Proto": "https"}
    direct = await server.visitor("127.0.0.1").post("/api/session", headers=forwarded)
    assert "Secure" not in direct.headers["set-cookie"]
    host = {"X-Forwarded-Host": "wege.example", "Origin": "https://wege.example"}
    assert refusal(await server.visitor().post("/api/session", headers=host)) == (403, "foreign_origin")
    proxied = await server.visitor(PROXY).post("/api/session", headers=forwarded | host)
    assert "Secure" in proxied.headers["set-cookie"]
    assert server.sql("SELECT subject FROM attempts ORDER BY subject") == [("127.0.0.1",), ("203.0.113.9",)]


@pytest.mark.parametrize("url", ["/", "/api/health", "/api/nothing", "/no/such/page", "/api/groups/join"])
async def test_every_answer_has_the_security_headers(server, url):
    headers = (await server.visitor().get(url)).headers
    policy = dict(part.split(" ", 1) for part in headers["content-security-policy"].split("; "))
    assert policy["default-src"] == "'self'"
    assert policy["script-src"] == "'self' 'wasm-unsafe-eval'"
    assert policy["img-src"] == "'self' blob: data: https://tile.openstreetmap.org"
    assert headers["x-content-type-options"] == "nosniff"
    assert headers["referrer-policy"] == "strict-origin-when-cross-origin"
    assert not url.startswith("/api") or headers["cache-control"] == "no-store"


@pytest.mark.parametrize(
    ("tile_url", "allowed"),
    [("", "data:;"), ("https://{s}.tiles.test:8443/{z}/{x}/{y}", "https://*.tiles.test:8443;")],
)
async def test_the_policy_follows_the_configured_map(server, tile_url, allowed):
    await server.restart(tile_url=tile_url, tile_credit="© Käthe")
    answer = await server.visitor().get("/api/config")
    assert ok(answer).items() >= {"tile_url": tile_url, "tile_credit": "© Käthe", "archive": None}.items()
    assert allowed in answer.headers["content-security-policy"]


async def test_unknown_addresses_and_methods_are_problems_too(owner):
    for url in ("/api", "/api/nothing", "/api/routes/x/y"):
        assert refusal(await owner.get(url)) == (404, "not_found")
    assert refusal(await owner.delete("/api/health")) == (405, "method_not_allowed")


async def test_a_fault_is_logged_and_gives_nothing_away(server, owner, route, caplog):
    server.sql("DROP TABLE stations")
    answer = await owner.get(route)
    assert refusal(answer) == (500, "server_error")
    assert "stations" in caplog.text
    assert "stations" not in answer.text
    assert owner.cookies["trailkeep_session"] not in caplog.text


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"title": 5}', "$.title"),
        (b'{"title": "x", "txet": ""}', "txet"),
        (b'{"title": "x", "radius_m": "25"}', "$.radius_m"),
        (b'{"title": "x", "photos": [{"sha256": "../x"}]}', "$.photos[0].sha256"),
        (json.dumps({"title": "x", "set_aside": [{"title": ""}] * 11}).encode(), "$.set_aside"),
        (b"", "title"),
        (b'{"title": "x', "truncated"),
        ('{"title": "Tür"}'.encode("latin-1"), "utf-8"),
    ],
)
async def test_a_malformed_body_is_refused_with_its_cause(owner, route, body, cause):
    answer = await owner.put(f"{route}/stations/{new_id()}", content=body, headers=NEW)
    assert refusal(answer) == (400, "malformed_request")
    assert cause in answer.json()["detail"].lower()


async def test_an_oversized_body_is_refused_with_or_without_a_length(owner, route):
    async def endless():
        while True:
            yield b" " * 100_000

    for answer, limit in (
        (await owner.put("/api/me", content=endless()), 1),
        (await owner.put(route, content=b"", headers={"Content-Length": "50000001"}), 50),
    ):
        assert refusal(answer) == (413, "request_too_large")
        assert answer.json()["facts"] == {"limit_mb": limit}


async def test_a_body_that_broke_off_is_never_applied(server, owner, route):
    async with server.connection(owner, f"{route}/stations/{new_id()}", "PUT", NEW) as request:
        await request.feed(b'{"title": "Halb"}')
    assert (await owner.read(route))["stations"] == []


async def test_the_description_gives_bodies_headers_and_answers(server):
    description = await server.visitor().read("/api/schema/openapi.json")
    save = description["paths"]["/api/routes/{route_id}/stations/{station_id}"]["put"]
    schemas = description["components"]["schemas"]
    assert save["requestBody"]["content"]["application/json"]["schema"]["$ref"].endswith("/StationWrite")
    assert {"X-Poi-Lock", "If-Poi-Match", "Idempotency-Key"} < {entry["name"] for entry in save["parameters"]}
    assert set(save["responses"]) == {"200", "201", "default"}
    assert schemas["StationWrite"]["required"] == ["title"]
    assert schemas["Route"]["properties"]["path"]["type"] == "array"


@pytest.mark.parametrize("language", ["en", "de"])
def test_every_problem_has_a_sentence(language):
    sentences = json.loads(
        (package_files("trailkeep_core") / f"messages/problems.{language}.json").read_bytes()
    )
    assert set(sentences) == set(get_args(Code))


async def test_a_nul_character_in_any_field_is_no_server_error(owner, member, route, station):
    """PostgreSQL can neither store nor compare it."""
    nul = "a\0b"
    file = [{"sha256": nul}]
    for method, url, body in (
        ("PUT", "/api/me", {"name": nul, "colour": "teal"}),
        ("PUT", f"/api/routes/{new_id()}", {"title": nul, "description": nul}),
        ("POST", f"{station}/lock", {"replace": nul}),
        ("POST", f"{route}/door", {"admit": [nul]}),
        ("POST", f"{route}/door", {"turn_away": [nul]}),
        *(
            ("PUT", f"{route}/stations/{new_id()}", {"title": "Tor", **fields})
            for wrong in (
                {"title": nul},
                {"text": nul},
                {"rank": nul},
                {"photos": file},
                {"recordings": file},
            )
            for fields in (wrong, {"set_aside": [{"title": "Alt", **wrong}]})
        ),
    ):
        answer = await owner.request(method, url, json=body, headers=NEW)
        assert answer.status_code < 500, body
    assert refusal(await owner.get(f"{route}/changes", params={"epoch": nul})) == (400, "malformed_request")
