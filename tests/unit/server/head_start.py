"""Spares each test the two slow parts of a server's start, whose results are the same every time."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from litestar import Litestar
from litestar.datastructures import State

from trailkeep.app import create_app
from trailkeep.storage.sqlite import Sqlite

_idle = []
_bare_handlers = {}


def take_app(settings, clock):
    """All of ``create_app`` runs, but on a Litestar that has already registered the handlers."""

    def reused(**options):
        if not _idle:
            app = Litestar(**options)
            _bare_handlers[app] = app.asgi_handler
            return app
        app = _idle.pop()
        app._lifespan_managers, app.state, app.asgi_handler = (
            options["lifespan"],
            State(),
            _bare_handlers[app],
        )
        return app

    with patch("trailkeep.app.Litestar", reused):
        return create_app(settings, clock)


def give_back(app):
    _idle.append(app)


def put_empty_database(data):
    if not data.exists():
        data.mkdir(mode=0o700, parents=True)
        (data / "trailkeep.sqlite3").write_bytes(_migrated())


@cache
def _migrated():
    with TemporaryDirectory() as folder:
        Sqlite(path := Path(folder, "empty"), None, None).close()
        return path.read_bytes()
