"""Goes through the table in ``rights.py``, with a new route and new people for each row."""

import re
from collections import defaultdict

import pytest

from tests import maps
from tests.mail import mailbox
from tests.unit.server import contributing, files
from tests.unit.server.harness import DAY, new_id, ok, resource, running
from tests.unit.server.publishing import publish, submit
from tests.unit.server.rights import ACCEPTED, EDITION, PEOPLE, ROWS
from trailkeep.pages.files import STATIC
from trailkeep_core.areas import cell_of

pytestmark = pytest.mark.anyio


class Scene:
    """Each step makes what a request needs to get past everything but the check of who is asking."""

    async def set_up(self, server):
        self.server, self.done = server, set()
        school, tag = await server.organisation(), new_id()[:8]
        self.people = {"nobody": server.visitor(), "guest": await server.guest()}
        for name in PEOPLE[2:]:
            role = name if name in ("admin", "moderator") else "member"
            self.people[name] = await server.account(f"{name}-{tag}", role, school)
        self.owner = self.people["owner"]
        self.route = await self.owner.new_route(path=[[(8, 50), (8.1, 50)]])
        for role in ("viewer", "editor"):
            ok(await self.owner.share(self.route, self.people[role], role), 204)
        self.values = defaultdict(
            new_id, route_id=self.route[-36:], resource_id=self.route[-36:], role="viewer"
        )
        self.values |= {"user_id": self.people["editor"].id, "organisation_id": school, "name": "icon.svg"}
        self.values["asset"] = next(STATIC.glob("assets/*.js")).name
        return self

    def once(self, step):
        is_first = step not in self.done
        self.done.add(step)
        return is_first

    async def able(self, person):
        """The person if they can edit, and otherwise the owner in their place."""
        return person if await person.role(self.route) == "editor" else self.owner

    async def ticket(self, person):
        email = f"{new_id()}@example.org"
        self.values["token"] = await self.server.sign_in_token(email)

    async def recovery_key(self, person):
        self.values["token"] = ok(await (await self.server.guest()).post("/api/me/recovery_key"))["key"]

    async def revision(self, person):
        self.values["revision"] = (await self.owner.read(self.route))["revision"]

    async def path(self, person):
        self.values["sha256"] = (await self.owner.read(self.route))["path_summary"]["sha256"]

    async def station(self, person):
        station = await self.owner.new_station(self.route, position=[8, 50])
        self.values["station_id"] = station[-36:]
        return station

    async def locked_station(self, person):
        held = await (await self.able(person)).lock(await self.station(person))
        self.values |= {"lock_key": held["X-Poi-Lock"], "fingerprint": held["If-Poi-Match"]}

    async def removed_station(self, person):
        station = await self.station(person)
        ok(await self.owner.delete(station, headers=await self.owner.lock(station)))

    async def upload(self, person):
        ok(
            await (await self.able(person)).post(f"{self.route}/media", headers=files.announcing(b"a photo")),
            201,
        )
        self.values["sha256"] = files.digest(b"a photo")

    async def photo(self, person):
        self.values["sha256"] = await files.upload(self.owner, self.route, files.photo())

    async def code(self, person):
        if self.once("code"):
            ok(await self.owner.choose(self.route))

    async def knock(self, person):
        if self.once("knock"):
            await self.code(person)
            guest = self.people["guest"]
            ok(await guest.join())
            ok(await self.owner.delete(f"{self.route}/members/{guest.id}"), 204)
            self.values["knock_id"] = ok(await guest.join(), 202)["knock_id"]

    async def team(self, person):
        if self.once("team"):
            team = await self.owner.new_team(self.people["viewer"], self.people["editor"])
            self.values["team_id"] = team[-36:]

    async def link(self, person):
        self.values["token"] = await self.owner.link(self.route, "viewer")

    async def offer(self, person):
        if self.once("offer"):
            ok(
                await self.owner.put(
                    f"{resource(self.route)}/heir", json={"user_id": self.values["user_id"]}
                ),
                204,
            )

    async def walk(self, person):
        if self.once("walk"):
            await self.station(person)
            self.values["name"] = await publish(self.server, self.owner, self.route)

    async def edition(self, person):
        if self.once("edition"):
            await self.photo(person)
            await self.owner.new_station(
                self.route, position=[8, 50], photos=[{"sha256": self.values["sha256"]}]
            )
            self.values["edition_id"] = await submit(self.server, self.owner, self.route)

    async def approved_edition(self, person):
        await self.edition(person)
        await self.people["admin"].post(self.filled(f"{EDITION}/approval"))

    async def pending(self, person):
        url = await contributing.contribute(self.owner)
        self.values["contribution_id"] = url[-36:]
        return url

    async def pending_photo(self, person):
        self.values["sha256"] = await contributing.upload(self.owner)
        url = await contributing.contribute(self.owner, photo=self.values["sha256"])
        self.values["contribution_id"] = url[-36:]

    async def approved(self, person):
        await contributing.approve(self.people["moderator"], await self.pending(person))

    async def shown(self, person):
        if self.once("shown"):
            await self.photo(person)
            await self.owner.new_station(
                self.route, position=[8, 50], photos=[{"sha256": self.values["sha256"]}]
            )
            name = await publish(self.server, self.owner, self.route)
            [found] = self.server.sql(
                "SELECT id, short, station_id FROM editions JOIN signs USING (route_id) WHERE route_id = ?",
                self.route[-36:],
            )
            self.walk_values = dict(zip(("edition_id", "short", "station_id"), found, strict=True), name=name)
        self.values |= self.walk_values | {"file": self.values["sha256"]}

    async def slug(self, person):
        self.values["name"] = "art"

    async def trash(self, person):
        ok(await self.owner.delete(resource(self.route)), 204)

    def filled(self, value):
        if isinstance(value, dict):
            return {key: self.filled(each) for key, each in value.items()}
        if value == "{area}":
            return {"zoom": 14, "cells": [cell_of((8, 50))]}
        return value.format_map(self.values) if isinstance(value, str) else value

    async def answer(self, name, person):
        (method, path), row = name.split(), ROWS[name]
        self.values |= {"fresh": new_id(), "station_id": new_id()}
        if row.before:
            await getattr(self, row.before)(person)
        if method == "SOCKET":
            async with self.server.connection(person, self.filled(path)) as socket:
                return (await socket.heard()).get("code", ACCEPTED)
        parts = {part: self.filled(getattr(row, part)) for part in ("json", "headers", "params", "data")}
        return (await person.request(method, self.filled(path), **parts)).status_code


def served(app):
    """Without the OPTIONS answers that Litestar adds by itself, which only list a path's methods."""
    for route in app.routes:
        path = re.sub(r":\w+}", "}", route.path)
        for handler in getattr(route, "route_handlers", []):
            if handler.handler_name != "options_handler":
                yield from (f"{method} {path}" for method in handler.http_methods)
        if not hasattr(route, "route_handlers"):
            yield f"SOCKET {path}"


async def test_every_endpoint_answers_each_kind_of_person_as_the_table_says(tmp_path):
    archive, differences = str(maps.archive(tmp_path / "village.pmtiles")), {}
    with mailbox() as box:
        async with running(tmp_path, smtp_url=box.url, map_archive=archive) as server:
            assert set(served(server.app)) == ROWS.keys(), "Each endpoint needs a row in rights.py"
            for name, row in ROWS.items():
                server.now += 31 * DAY  # Past every limit, and the last row's code.
                scene = await Scene().set_up(server)
                for person, expected in zip(PEOPLE, row.statuses, strict=True):
                    if (status := await scene.answer(name, scene.people[person])) != expected:
                        differences[name, person] = f"{status}, not {expected}"
    assert differences == {}
