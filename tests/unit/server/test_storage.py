"""What is particular to SQLite. ``test_postgres.py`` has PostgreSQL's side."""

import asyncio
import fcntl
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, insert, select, text
from sqlalchemy.dialects import postgresql

from tests.unit.server.harness import PATIENCE
from trailkeep.access import sql as access
from trailkeep.allowances import sql as allowances
from trailkeep.groups import sql as groups
from trailkeep.history import sql as history
from trailkeep.identity import sql as identity
from trailkeep.live.hub import Hub
from trailkeep.media import sql as media
from trailkeep.routes import sql as routes
from trailkeep.settings import Settings
from trailkeep.sharing import sql as sharing
from trailkeep.storage.files import FileStore
from trailkeep.storage.schema import attempts, metadata
from trailkeep.storage.sqlite import DIALECT, Sqlite
from trailkeep.storage.sqlite_database import SqliteDatabase
from trailkeep.storage.statements import Scalar, Statement
from trailkeep.teams import sql as teams
from trailkeep_core.problems import Problem

ADD = Statement(insert(attempts))
STORED = Scalar(str, select(attempts.c.subject).order_by(attempts.c.subject))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "test.sqlite3"


@pytest.fixture
def sqlite(path):
    return Sqlite(path, lambda: 0.0, FileStore(Settings(data=path.parent)))


def adding(subject, then=None):
    def unit(tx):
        tx.run(ADD, rate="", subject=subject, at=0)
        tx.changed.add(subject)
        if then:
            raise then(tx)

    return unit


def write(sqlite, units):
    return asyncio.run(sqlite.write(units))


def stored(sqlite):
    return sqlite.read(lambda tx: tx.values(STORED))[0]


def test_the_migrations_build_the_schema(sqlite, path):
    with create_engine(f"sqlite:///{path}").connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_commits_are_durable_and_references_are_checked(sqlite):
    def pragmas(tx):
        return [tx.value(Scalar(int, text(f"PRAGMA {name}"))) for name in ("synchronous", "foreign_keys")]

    assert write(sqlite, [pragmas])[0].result == [2, 1]


def test_a_failing_unit_is_undone_alone(sqlite):
    outcomes = write(
        sqlite,
        [
            adding("a"),
            adding("b", then=lambda tx: Problem("stale")),
            adding("c", then=lambda tx: KeyError()),
            adding("d", then=lambda tx: tx.committing(Problem("code_wrong"))),
        ],
    )
    assert [outcome.error is None for outcome in outcomes] == [True, False, False, False]
    assert [outcome.changed for outcome in outcomes] == [{"a"}, set(), set(), {"d"}]
    assert stored(sqlite) == ["a", "d"]


def test_no_reader_sees_a_unit_before_its_batch_commits(sqlite):
    assert write(sqlite, [adding("a"), lambda tx: stored(sqlite)])[1].result == []


def test_a_full_disk_acknowledges_nothing_that_it_rolled_back(sqlite):
    write(sqlite, [lambda tx: tx.values(Scalar(int, text("PRAGMA max_page_count = 100")))])
    outcomes = write(sqlite, [adding("a"), adding("b" * 1_000_000), adding("c")])
    assert [outcome.error.code for outcome in outcomes] == ["server_full"] * 3
    assert stored(sqlite) == []
    assert write(sqlite, [adding("d")])[0].error is None


def test_a_writer_keeps_other_processes_out_until_after_its_commit(sqlite, path):
    def lock_as_another_process(tx=None):
        with path.with_name(f"{path.name}-writer").open("ab") as turnstile:
            fcntl.flock(turnstile, fcntl.LOCK_EX | fcntl.LOCK_NB)

    assert isinstance(write(sqlite, [lock_as_another_process])[0].error, BlockingIOError)
    lock_as_another_process()


def test_a_read_cannot_write(sqlite):
    with pytest.raises(sqlite3.OperationalError, match="readonly"):
        sqlite.read(adding("a"))


@pytest.mark.anyio
@pytest.mark.parametrize("rival", ["server", "shell"])
async def test_units_wait_for_another_process_and_commit_together_while_reads_go_on(sqlite, path, rival):
    database = SqliteDatabase(sqlite, Hub())
    with (
        path.with_name(f"{path.name}-writer").open("ab") as turnstile,
        closing(sqlite3.connect(path)) as shell,
    ):
        fcntl.flock(turnstile, fcntl.LOCK_EX) if rival == "server" else shell.execute("BEGIN IMMEDIATE")
        waiting = asyncio.gather(database.write(adding("a")), database.write(lambda tx: stored(sqlite)))
        for _ in range(5):
            assert await database.read(lambda tx: tx.values(STORED)) == []
        assert not waiting.done()
    assert await asyncio.wait_for(waiting, PATIENCE) == [None, []]
    assert stored(sqlite) == ["a"]
    await database.aclose()


STATEMENTS = {
    f"{module.__name__}.{name}": statement
    for module in (access, allowances, groups, history, identity, media, routes, sharing, teams)
    for name, statement in vars(module).items()
    if isinstance(statement, Statement)
}


def test_no_statement_is_particular_to_sqlite():
    for statement in STATEMENTS.values():
        statement.compiled(postgresql.dialect())


def test_only_sweeps_and_group_counts_read_a_whole_table(sqlite, path):
    class Anything(dict):
        def __missing__(self, name):
            return 1

    connection = sqlite3.connect(path)
    scanning = {
        name.removeprefix("trailkeep.")
        for name, statement in STATEMENTS.items()
        for *_, step in connection.execute(f"EXPLAIN QUERY PLAN {statement.compiled(DIALECT)[0]}", Anything())
        if step.startswith("SCAN") and step.split()[1] not in ("server", "policy", "json_each")
    }
    assert scanning == {
        "groups.sql.COUNT_CODES",
        "groups.sql.DROP_OLD_KNOCKS",
        "media.sql.ABANDONED_UPLOADS",
        "media.sql.UPLOAD_IDS",
        "routes.sql.DROP_LAPSED_LOCKS",
    }
