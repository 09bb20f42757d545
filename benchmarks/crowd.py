"""One person's home list, searches and role check, on a server with ten times as many others."""

import random
import time
from statistics import median
from uuid import UUID

import httpx
from sqlalchemy import NullPool, create_engine, insert

from benchmarks.results import Result, spread
from tests.postgres import running_cluster
from trailkeep.identity.tokens import token_hash
from trailkeep.settings import Settings
from trailkeep.storage import schema
from trailkeep.storage.location import database_url

USERS = (1_000, 10_000)  # Each owns 10 routes. There is a team for every 10, and an organisation for 100.
PEOPLE_TIMED = 20
ROUNDS = 15
FACTOR = 1.5
WORDS = "Mühle Bach Linde Turm Brücke Markt Quelle Weiher Kapelle Eiche Graben Hof".split()  # noqa: SIM905


def measure(bench):
    cluster = bench.running.enter_context(running_cluster(durable=True))
    for kind in ("SQLite", "PostgreSQL"):
        crowds = []
        for users in USERS:
            database = "" if kind == "SQLite" else bench.running.enter_context(cluster.database())
            server = bench.server(f"{kind}-{users}", database=database)
            people = populate(database_url(Settings(data=server.data, database=database)), users)
            crowds.append(
                (bench.running.enter_context(httpx.Client(base_url=server.url, trust_env=False)), people)
            )
        for work, path in (
            ("Home list", "/api/routes"),
            ("Search", "/api/resources?q=linde"),
            ("People search", "/api/people?q=bach"),
            ("Role check", "/api/routes/{}/removed"),
        ):
            times = [[], []]
            for _ in range(1 + ROUNDS):
                for (client, people), spent in zip(crowds, times, strict=True):
                    spent.append(
                        median(timed(client, secret, path.format(route)) for secret, route in people)
                    )
            few, many = (spent[1:] for spent in times)
            factor = median(many) / median(few)
            yield Result(
                f"{work} among 100,000 routes, {kind}",
                f"{spread(many)}, {factor:.2f}× as long",
                f"With a tenth: {spread(few)}",
                f"{FACTOR}× as long",
                factor <= FACTOR,
            )


def timed(client, secret, path):
    began = time.perf_counter()
    answer = client.get(path, headers={"Cookie": f"trailkeep_session={secret}"})
    spent = (time.perf_counter() - began) * 1000
    assert answer.is_success and answer.json(), answer.text
    return spent


def populate(url, count):
    """Gives some people's secrets, each with a route that they have only through a team."""
    chance, now = random.Random(count), time.time()
    rows = {table: [] for table in schema.metadata.sorted_tables}

    def add(table, **row):
        rows[table].append(row)

    def new_ids(number):
        return [str(UUID(int=chance.getrandbits(128))) for _ in range(number)]

    def words():
        return " ".join(chance.sample(WORDS, 2))

    organisations, teams, users = new_ids(count // 100), new_ids(count // 10), new_ids(count)
    for number, each in enumerate(organisations):
        add(schema.organisations, id=each, name=f"Schule {number}", created_at=now)
    for number, each in enumerate(teams):
        add(schema.teams, id=each, name=words(), organisation_id=organisations[number // 10], created_at=now)
    by_team = {}
    for number, user in enumerate(users):
        name, team = words(), teams[number // 10]
        person = {
            "name": name,
            "folded_name": name.lower(),
            "email": f"{number}@example.org",
            "language": "de",
        }
        standing = {"role": "member", "organisation_id": organisations[number // 100], "active": True}
        add(schema.users, id=user, colour="moss", stored_bytes=0, created_at=now, **person, **standing)
        add(
            schema.sessions,
            secret_hash=token_hash(f"{number:043}"),
            user_id=user,
            user_agent="",
            created_at=now,
            used_at=now,
        )
        add(schema.memberships, team_id=team, user_id=user, admin=number % 10 == 0, joined_at=now)
        for place, route in enumerate(new_ids(10)):
            title = words()
            state = {
                "version": 1,
                "stage": "draft",
                "editing": "everything",
                "title": title,
                "folded_text": title.lower(),
            }
            times = dict.fromkeys(("changed_at", "opened_at", "active_at"), now)
            add(schema.resources, id=route, kind="route", owner_id=user, changed_by=user, **state, **times)
            saved = {"version": 1, "stamps": f'{{"title": ["{user}", {now}]}}'}
            content = f'{{"kind": "route", "title": "{title}"}}'
            add(schema.routes, id=route, station_count=3, highest_rank="i", content=content, **saved)
            for station in new_ids(3):
                title = words()
                texts = {
                    "folded_title": title.lower(),
                    "content": f'{{"title": "{title}"}}',
                    "fingerprint": "",
                }
                add(
                    schema.stations,
                    route_id=route,
                    id=station,
                    creator_id=user,
                    removed=False,
                    **texts,
                    **saved,
                )
            if place < 3:
                add(schema.team_shares, resource_id=route, team_id=team, role="editor")
                by_team[number] = route
            elif place < 8:  # Never with a fellow of the team, who sits within 10 places.
                other = users[number // 100 * 100 + (number + 10 * place) % 100]
                held = {
                    "source": "direct",
                    "role": "viewer",
                    "created_at": now,
                    "used_at": now,
                    "sending_until": 0,
                }
                add(schema.grants, resource_id=route, user_id=other, **held)
    with create_engine(url, poolclass=NullPool).begin() as connection:
        for table, entries in rows.items():
            if entries:
                connection.execute(insert(table), entries)
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql("ANALYZE")  # As autovacuum does after a while.
    return [(f"{number:043}", by_team[number ^ 1]) for number in chance.sample(range(count), PEOPLE_TIMED)]
