"""Databases for any test. Each test process has a PostgreSQL cluster of its own, started at first need."""

import gc
from collections.abc import Iterator

import pytest
from sqlalchemy import make_url

from tests.postgres import Cluster, running_cluster
from trailkeep.storage.postgres import prepare


def pytest_collection_finish() -> None:
    """What has been imported lives for ever, and the garbage collector need not search it again and again."""
    gc.freeze()


@pytest.fixture(scope="session")
def cluster() -> Iterator[Cluster]:
    with running_cluster() as cluster:
        cluster.execute("CREATE DATABASE migrated")
        prepare(make_url(cluster.url("migrated")))
        yield cluster


@pytest.fixture
def postgres(cluster: Cluster) -> Iterator[str]:
    """The URL of a PostgreSQL database that has its tables, but no content."""
    with cluster.database(template="migrated") as url:
        yield url


@pytest.fixture
def empty_postgres(cluster: Cluster) -> Iterator[str]:
    with cluster.database() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def database(request: pytest.FixtureRequest) -> str:
    """A ``--database`` value for a fresh database of each kind. SQLite's is empty: in the data folder."""
    return "" if request.param == "sqlite" else request.getfixturevalue("postgres")
