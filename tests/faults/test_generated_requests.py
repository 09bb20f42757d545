"""Schemathesis makes requests from the API's description, within it and against it."""

import asyncio
import os
import re
from contextlib import suppress
from itertools import cycle, permutations

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance
from sqlalchemy import NullPool, create_engine, update

from tests import maps
from tests.faults.processes import cookie_of
from tests.mail import mailbox
from tests.unit.server import contributing, files
from tests.unit.server.commands import succeed
from tests.unit.server.harness import NEW, new_id, ok, resource
from tests.unit.server.publishing import SUBMISSION
from trailkeep.storage.location import database_url
from trailkeep.storage.schema import policy, users
from trailkeep_core.areas import cell_of

pytestmark = pytest.mark.anyio

EXAMPLES = int(os.environ.get("TRAILKEEP_EXAMPLES", 6))  # For each operation, valid and invalid.
STOPPED_EARLY = {401, 403, 404, 423, 428}
PROOFS = ("peek", "verify", "password", "recover", "set_up")
# After one of these, the scene is no longer there for the next case.
ENDINGS = (
    "sign_out",
    "sign_out_everywhere",
    "delete_me",
    "move_to_trash",
    "erase_from_trash",
    "delete_team",
    "leave",
    "accept_ownership",
    "erase_file",
)
CODES = permutations(range(9), 5)
CONDITIONS = ("If-None-Match", "If-Match", "If-Poi-Match", "X-Poi-Lock")

schemathesis.serializer.alias(files.TUS["Content-Type"], "application/octet-stream")


@pytest.fixture(autouse=True)
def archive(tmp_path, monkeypatch):
    monkeypatch.setenv("TRAILKEEP_MAP_ARCHIVE", str(maps.archive(tmp_path / "village.pmtiles")))


@pytest.fixture(autouse=True)
def post(monkeypatch):
    with mailbox() as box:
        monkeypatch.setenv("TRAILKEEP_SMTP_URL", box.url)
        yield box


class Scene:
    """Things that exist, since generated ids and keys would all be refused at the first check."""

    async def set_up(self, server, post, operation):
        self.owner, self.member = await server.guest(), await server.guest()
        if re.search(
            "/copies|/people|/teams|/invitations|/me/password|/news|/contributions/", operation.path
        ):
            for person in (self.owner, self.member):
                ok(await person.verify(token=(await post.request(person, f"{new_id()}@example.org")).token))
            with create_engine(database_url(server.settings), poolclass=NullPool).begin() as connection:
                connection.execute(update(policy).values(content='{"mode": "open"}'))
                connection.execute(update(users).where(users.c.id == self.owner.id).values(role="admin"))
        self.route = await self.owner.new_route(path=[[(8, 50), (8.1, 50)]])
        self.photo = await files.upload(self.owner, self.route, files.photo())
        self.path = (await self.owner.read(self.route))["path_summary"]["sha256"]
        self.knock = self._code = None
        self._turns = cycle([True, False])
        return self

    async def aim(self, case):
        """Gives the case real ids, and the real preconditions in place of any that it has."""
        name, route = case.operation.definition.raw["operationId"], self.route
        ids = {"route_id": route[-36:], "user_id": self.member.id, "sha256": self.photo}
        ids |= {
            "resource_id": route[-36:],
            "role": "viewer",
            "invitation_id": new_id(),
            "session_id": new_id(),
        }
        headers, sender = {}, self.owner
        if name == "copy_walk":
            ids["name"] = await self._publish()
        ids["news_id"] = new_id()
        if "{contribution_id}" in case.path:
            await contributing.upload(sender)
            contribution = await contributing.contribute(sender, photo=self.photo)
            ids["contribution_id"] = (await contributing.approve(sender, contribution))[-36:]
        if name == "correct_contribution" and isinstance(case.body, dict):
            case.body = case.body | {"photo": None}  # Staff may not bring in another.
        if "{team_id}" in case.path:
            ids["team_id"] = (await sender.new_team())[-36:]
        if name in ("get_link_qr", "leave", "accept_ownership"):
            ok(await self.member.redeem(await sender.link(route, "viewer")))
            sender = self.owner if name == "get_link_qr" else self.member
        if name == "accept_ownership":
            ok(await self.owner.put(f"{resource(route)}/heir", json={"user_id": self.member.id}), 204)
        if case.path.startswith("/api/trash/"):
            ok(await sender.delete(resource(route)), 204)
        if "{station_id}" in case.path:
            station = await sender.new_station(route)
            ids["station_id"] = station[-36:]
            if name in ("save_station", "remove_station", "release_lock", "bring_back_station"):
                headers = await sender.lock(station)
            if name == "bring_back_station":
                ok(await sender.delete(station, headers=headers))
        if name == "save_route":
            headers = {"If-Match": (await sender.read(route))["revision"]}
        if name == "get_path":
            ids["sha256"] = self.path
        if name in ("get_offset", "continue_upload"):
            unfinished = files.announcing(data := os.urandom(1000))
            ok(await sender.post(f"{route}/media", headers=unfinished), 201)
            ids["sha256"] = files.digest(data)
        if name == "begin_upload":
            headers = {"Upload-Metadata": files.announcing(os.urandom(8))["Upload-Metadata"]}
        if next(self._turns):  # Every other case takes an operation's second way in.
            if name in ("save_route", "save_station"):
                headers, ids[name.removeprefix("save_") + "_id"] = NEW, new_id()
            if name in ("begin_upload", "continue_upload"):
                headers = headers | {"Upload-Length": "1000", "Upload-Offset": "0"}
            if name in ("choose_code", "join_group"):
                case.body = {"code": await self._choose_code()}
            if "cut_out" in name:
                case.body, case.query = {"zoom": 14, "cells": [cell_of((8, 50))]}, {"piece": 0}
            if name in ("list_marks", "export_geojson", "export_csv"):
                case.query = {}
            if name == "get_tile":
                case.query = {"z": 0, "x": 0, "y": 0}
        if name in ("get_code", "get_code_qr", "ask_at_door") and not self.knock:
            await self._put_member_at_door()
        if name == "ask_at_door":
            ids["knock_id"], sender = self.knock, self.member
        case.path_parameters = {key: ids[key] for key in ids if f"{{{key}}}" in case.path}
        generated = {key: value for key, value in (case.headers or {}).items() if key not in CONDITIONS}
        case.headers, case.cookies = generated | headers | cookie_of(sender), {}

    async def _publish(self):
        route = await self.owner.new_route()
        await self.owner.new_station(route, position=[8, 50])
        ok(await self.owner.put(f"{route}/submission", json=SUBMISSION), 204)
        waiting = re.search('/moderation/editions/[^"]+', (await self.owner.get("/moderation")).text)[0]
        await self.owner.post(f"{waiting}/approval")
        return (await self.owner.read(route))["publication"]["name"]

    async def _choose_code(self):
        if not self._code:
            self._code = ok(await self.owner.choose(self.route, next(CODES)))["code"]
        return self._code

    async def _put_member_at_door(self):
        code = await self._choose_code()
        await self.member.join(code)
        ok(await self.owner.delete(f"{self.route}/members/{self.member.id}"), 204)
        self.knock = ok(await self.member.join(code), 202)["knock_id"]


def examples(operation, mode):
    cases = []

    @seed(1)
    @settings(
        max_examples=EXAMPLES,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(generation_mode=mode))
    def collect(case):
        cases.append(case)

    with suppress(Unsatisfiable):  # An operation that takes nothing has no invalid requests.
        collect()
    return cases


def judge(case, answer):
    try:
        case.validate_response(answer, checks=[not_a_server_error, response_schema_conformance])
    except BaseExceptionGroup as failures:  # It would end the event loop, and leave the server running.
        raise AssertionError(failures.message) from failures


async def test_no_generated_request_gets_a_server_error_or_an_undescribed_answer(server, post, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    schema = schemathesis.openapi.from_url(f"{server.url}/api/schema/openapi.json")
    statuses = {}
    for found in schema.get_all_operations():
        operation, scene = found.ok(), None
        statuses[operation.label] = set()
        for mode in GenerationMode:
            for case in examples(operation, mode):
                if scene is None or operation.definition.raw["operationId"] in ENDINGS:
                    scene = await Scene().set_up(server, post, operation)
                await scene.aim(case)
                answer = await asyncio.to_thread(case.call)
                judge(case, answer)
                statuses[operation.label].add(answer.status_code)
    statuses["POST /api/groups/join"].discard(404)  # A generated code is a wrong one.
    for label in ("POST /api/map/cut-out", "POST /api/map/cut-out/pieces"):
        statuses[label].discard(404)  # And a generated area is outside the archive.
    for label in (
        *(f"GET /api/contributions{ending}" for ending in ("", ".geojson", ".csv")),
        "POST /api/links/redeem",
        "DELETE /api/me",
        *(f"POST /api/auth/{name}" for name in PROOFS),
    ):
        statuses[label] -= {403, 404}  # So are a generated secret, walk, or route for an heir.
    assert {label: seen for label, seen in statuses.items() if not seen or seen & STOPPED_EARLY} == {}
    await succeed(server.settings, "check")
