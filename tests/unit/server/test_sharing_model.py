"""Random changes of shares, teams, organisations and mode, with all roles compared to a plain model."""

import asyncio
import os
from collections import Counter
from contextlib import AsyncExitStack, ExitStack, nullcontext
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from msgspec.structs import asdict, replace

from tests.unit.server.harness import new_id, ok, resource, running
from tests.unit.server.sharing_model import Model
from trailkeep.access import policy
from trailkeep.accounts import managing
from trailkeep.sharing.pruning import prune, rehearsed

EXAMPLES = int(os.environ.get("TRAILKEEP_EXAMPLES", 6))
ACCOUNTS = {"Anna": 0, "Ben": 0, "Cem": 0, "Dora": 1, "Emil": None}  # With their organisations.
OWNERS = ["Anna", "Ben", "Emil", "guest 1"]

accounts = st.sampled_from(list(ACCOUNTS))
people = st.sampled_from([*ACCOUNTS, "guest 1", "guest 2"])
routes = st.integers(0, len(OWNERS) - 1)
roles = st.sampled_from(["viewer", "editor"])
picks = st.integers(0, 5)


def awaited(step):
    @wraps(step)
    def run(self, **arguments):
        self.loop.run(step(self, **arguments))

    return run


def allowed(answer, expected):
    assert answer.is_success == bool(expected), answer.text
    assert answer.status_code < 500
    return answer.is_success


class Sharing(RuleBasedStateMachine):
    def __init__(self, database, removed):
        super().__init__()
        self.model, self.removed = Model(), removed
        self.outside, self.inside = ExitStack(), AsyncExitStack()
        self.loop = self.outside.enter_context(asyncio.Runner())
        self.begin(
            folder=self.outside.enter_context(TemporaryDirectory()),
            url=self.outside.enter_context(database()),
        )

    @awaited
    async def begin(self, folder, url):
        self.server = server = await self.inside.enter_async_context(running(Path(folder), url))
        self.organisations = {0: await server.organisation(), 1: await server.organisation(), None: None}
        self.people = {
            name: await server.account(name, organisation=self.organisations[at])
            for name, at in ACCOUNTS.items()
        }
        self.people |= {name: await server.guest() for name in ("guest 1", "guest 2")}
        self.routes = [await self.people[name].new_route() for name in OWNERS]
        self.model.organisation, self.model.owner = dict(ACCOUNTS), dict(enumerate(OWNERS))
        team = await self.people["Anna"].new_team(self.people["Ben"], self.people["Cem"])
        self.teams = [team]
        self.model.team_organisation[team] = 0
        self.model.members = {(team, name) for name in ("Anna", "Ben", "Cem")}

    def teardown(self):
        self.loop.run(self.inside.aclose())
        self.outside.close()

    def owner(self, route):
        return self.people[self.model.owner[route]]

    def team(self, pick):
        """One that exists, if there is any."""
        alive = [team for team in self.teams if team in self.model.team_organisation] or self.teams
        return alive[pick % len(alive)]

    async def admin_of(self, team):
        for name in sorted(name for each, name in self.model.members if each == team):
            if any(
                each["admin"] and each["id"] == team[-36:]
                for each in await self.people[name].read("/api/teams")
            ):
                return name
        assert team not in self.model.team_organisation, "The team has no admin"

    @rule(route=routes, person=people, role=roles)
    @awaited
    async def share(self, route, person, role):
        model, former = self.model, (route, person, "handover")
        known = (route, person) in model.direct or former in model.admitted
        answer = await self.owner(route).share(self.routes[route], self.people[person], role)
        if allowed(answer, known or model.finds(model.owner[route], person)):
            if former in model.admitted:
                model.admitted[former] = role
            if former not in model.admitted or (route, person) in model.direct:
                model.direct[route, person] = role

    @rule(route=routes, person=people)
    @awaited
    async def remove(self, route, person):
        ok(
            await self.owner(route).delete(f"{resource(self.routes[route])}/people/{self.people[person].id}"),
            204,
        )
        self.model.drop_access(route, person)

    @rule(route=routes, person=people)
    @awaited
    async def leave(self, route, person):
        answer = await self.people[person].post(f"{resource(self.routes[route])}/leave")
        if allowed(answer, self.model.role(route, person) in ("viewer", "editor")):
            self.model.drop_access(route, person)
            if self.model.role(route, person):
                self.model.left.add((route, person))

    @rule(route=routes, person=people, role=roles, renew=st.booleans())
    @awaited
    async def come_by_link(self, route, person, role, renew):
        model = self.model
        answer = await self.owner(route).put(
            f"{resource(self.routes[route])}/links/{role}", json={"renew": renew}
        )
        if allowed(answer, model.mode != "private"):
            model.links.add((route, role))
            if renew:
                model.end_source(route, role)
            answer = await self.people[person].redeem(answer.json()["url"].rpartition("/")[2])
            if allowed(answer, model.reaches(route, person)):
                model.admitted[route, person, role] = role

    @rule(route=routes, role=roles)
    @awaited
    async def revoke_link(self, route, role):
        ok(await self.owner(route).delete(f"{resource(self.routes[route])}/links/{role}"), 204)
        self.model.links.discard((route, role))
        self.model.end_source(route, role)

    @rule(route=routes, person=people)
    @awaited
    async def come_by_code(self, route, person):
        model, code = self.model, [int(digit, 16) % 9 for digit in new_id()[:4]] + [route]
        if allowed(await self.owner(route).choose(self.routes[route], code), model.mode != "private"):
            model.codes.add(route)
            edits = model.role(route, person) in ("editor", "owner")
            answer = await self.people[person].join(code)
            if allowed(answer, edits or model.reaches(route, person)) and not edits:
                assert answer.status_code == 200
                model.admitted[route, person, "code"] = "editor"

    @rule(route=routes)
    @awaited
    async def delete_and_restore(self, route):
        ok(await self.owner(route).delete(resource(self.routes[route])), 204)
        assert [await each.role(self.routes[route]) for each in self.people.values()] == [None] * len(
            self.people
        )
        ok(await self.owner(route).post(f"/api/trash/{self.routes[route][-36:]}/restore"), 204)
        self.model.codes.discard(route)
        self.model.end_source(route, "code")

    @rule(route=routes, person=people)
    @awaited
    async def hand_over(self, route, person):
        model, heir = self.model, f"{resource(self.routes[route])}/heir"
        answer = await self.owner(route).put(heir, json={"user_id": self.people[person].id})
        if allowed(answer, model.role(route, person) in ("viewer", "editor")):
            ok(await self.people[person].post(f"{heir}/accept"), 204)
            model.admitted[route, model.owner[route], "handover"] = "editor"
            model.owner[route] = person

    @rule(founder=accounts)
    @awaited
    async def make_team(self, founder):
        model, team = self.model, f"/api/teams/{new_id()}"
        may = model.mode == "open" or (
            model.mode == "organizations" and model.organisation[founder] is not None
        )
        if allowed(await self.people[founder].put(team, json={"name": "Wir"}), may):
            self.teams.append(team)
            model.team_organisation[team] = model.organisation[founder]
            model.members.add((team, founder))

    @rule(pick=picks, person=people)
    @awaited
    async def add_member(self, pick, person):
        model, team = self.model, self.team(pick)
        if admin := await self.admin_of(team):
            may = (team, person) in model.members or (model.finds(admin, person) and model.fits(team, person))
            if allowed(await self.people[admin].put(f"{team}/members/{self.people[person].id}"), may):
                model.members.add((team, person))

    @rule(pick=picks, person=accounts)
    @awaited
    async def leave_team(self, pick, person):
        team = self.team(pick)
        answer = await self.people[person].delete(f"{team}/members/{self.people[person].id}")
        allowed(answer, (team, person) in self.model.members)
        self.model.members.discard((team, person))

    @rule(pick=picks)
    @awaited
    async def delete_team(self, pick):
        if admin := await self.admin_of(team := self.team(pick)):
            ok(await self.people[admin].delete(team), 204)
            self.model.members = {each for each in self.model.members if each[0] != team}

    @rule(route=routes, pick=picks, role=roles)
    @awaited
    async def share_with_team(self, route, pick, role):
        model, team = self.model, self.team(pick)
        answer = await self.owner(route).share_with_team(self.routes[route], team, role)
        if allowed(answer, (team, model.owner[route]) in model.members):
            if (route, team) not in model.team_shares:
                model.left -= {(route, person) for each, person in model.members if each == team}
            model.team_shares[route, team] = role

    @rule(guest=st.sampled_from(["guest 1", "guest 2"]), account=accounts)
    @awaited
    async def sign_in(self, guest, account):
        email, model = f"{account.lower()}@example.org", self.model
        ok(await self.people[guest].verify(token=await self.server.sign_in_token(email)))
        self.people[guest] = await self.server.guest()
        model.owner = {route: account if owner == guest else owner for route, owner in model.owner.items()}
        for route, person, how in list(model.admitted):
            if person == guest:
                both = {model.admitted.pop((route, guest, how)), model.admitted.get((route, account, how))}
                model.admitted[route, account, how] = "editor" if "editor" in both else "viewer"

    @rule(person=accounts, organisation=st.sampled_from([0, 1, None]))
    @awaited
    async def move(self, person, organisation):
        self.model.organisation[person] = organisation
        await self.rehearse_and_do(
            lambda tx: managing.set_organisation(tx, self.people[person].id, self.organisations[organisation])
        )

    @rule(
        mode=st.sampled_from(["open", "organizations", "open", "organizations", "private"]),
        outside=st.booleans(),
    )
    @awaited
    async def decide(self, mode, outside):
        def change(tx):
            policy.store(tx, replace(policy.read(tx), mode=mode, reach_outside=outside))
            return prune(tx)

        self.model.mode, self.model.reach_outside = mode, outside
        await self.rehearse_and_do(change)

    async def rehearse_and_do(self, change):
        before, sizes = self.server.dump(), self.sizes()
        announced = Counter(asdict(await rehearsed(self.server.app.state.services.database, change)))
        assert self.server.dump() == before
        await self.server.write(change)
        assert announced == sizes - self.sizes() == self.model.tidy()
        self.removed.update(announced)

    def sizes(self):
        tables = {name: name for name in ("memberships", "teams", "team_shares", "links", "codes")}
        tables |= {
            "direct_shares": "grants WHERE source = 'direct'",
            "admissions": "grants WHERE source <> 'direct'",
        }
        [counts] = self.server.sql(
            "SELECT " + ", ".join(f"(SELECT count(*) FROM {each})" for each in tables.values())
        )
        return Counter(dict(zip(tables, counts, strict=True)))

    @invariant()
    @awaited
    async def everyone_has_the_models_role(self):
        self.model.tidy()
        self.server.now += 60
        for name, browser in self.people.items():
            listed = {each["head"]["id"]: each["head"]["role"] for each in await browser.read("/api/routes")}
            expected = [self.model.role(number, name) for number in range(len(self.routes))]
            assert [listed.get(route[-36:]) for route in self.routes] == expected, name
            number = int(self.server.now / 60) % len(self.routes)
            assert await browser.role(self.routes[number]) == expected[number]


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_roles_and_dry_runs_agree_with_the_model(kind, request, monkeypatch):
    monkeypatch.setattr("trailkeep.groups.guesses.TOLERATED_CHANCE", 1)

    def database():
        return (
            nullcontext("")
            if kind == "sqlite"
            else request.getfixturevalue("cluster").database(template="migrated")
        )

    removed = Counter()
    run_state_machine_as_test(
        seed(1)(lambda: Sharing(database, removed)),
        settings=settings(
            max_examples=EXAMPLES if kind == "sqlite" else EXAMPLES // 3,
            stateful_step_count=50,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
    if kind == "sqlite":  # The few runs on PostgreSQL can all miss.
        assert removed.total(), "No dry run had anything to count"
