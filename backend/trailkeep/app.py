"""Puts the server together."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from litestar import Litestar

from trailkeep.accounts import handlers as accounts
from trailkeep.admin import handlers as admin
from trailkeep.backups.upgrading import back_up_if_outdated
from trailkeep.contributions import handlers as contributions
from trailkeep.groups import handlers as groups
from trailkeep.history import handlers as history
from trailkeep.identity import handlers as identity
from trailkeep.jobs.runner import Runner
from trailkeep.legal import handlers as legal
from trailkeep.live import handlers as live
from trailkeep.live.hub import WALKS, Hub
from trailkeep.mail.letters import Letter
from trailkeep.mail.smtp import Postman
from trailkeep.maps import handlers as maps
from trailkeep.maps.rules import Maps
from trailkeep.media import handlers as media
from trailkeep.moderation import handlers as moderation
from trailkeep.pages import handlers as pages
from trailkeep.publishing import handlers as publishing
from trailkeep.publishing.erasing import FileErasure
from trailkeep.routes import handlers as routes
from trailkeep.settings import Settings, SetupError
from trailkeep.sharing import handlers as sharing
from trailkeep.sharing.trash import Erasure
from trailkeep.storage.files import FileStore
from trailkeep.storage.keeping import require_unkept
from trailkeep.storage.location import database_url
from trailkeep.storage.opening import open_database, prepare_database
from trailkeep.storage.transaction import Clock
from trailkeep.teams import handlers as teams
from trailkeep.upkeep.daily import start_cleaning_up
from trailkeep.upkeep.files import FileCleaner
from trailkeep.upkeep.sweep import sweep, sweep_each_minute
from trailkeep.walks import handlers as walks
from trailkeep.walks.shelf import Shelf
from trailkeep.web import handlers as about
from trailkeep.web.call import Services
from trailkeep.web.guard import guarded
from trailkeep.web.rendering import answer_stray

FEATURES = (
    about,
    accounts,
    admin,
    contributions,
    groups,
    history,
    identity,
    legal,
    live,
    maps,
    media,
    moderation,
    pages,
    publishing,
    routes,
    sharing,
    teams,
    walks,
)


def create_app(settings: Settings, clock: Clock = time.time) -> Litestar:
    base_map = Maps(Path(settings.map_archive), settings.map_limit_mb) if settings.map_archive else None
    url = database_url(settings)
    try:
        files = FileStore(settings)
    except OSError as error:
        raise SetupError(f"The data folder cannot be used: {error}") from error
    postman = Postman(settings, files)
    back_up_if_outdated(settings)
    prepare_database(url, clock, files)

    async def erase_files(erasure: Erasure) -> None:
        require_unkept(settings.data)
        await asyncio.to_thread(files.erase_route, erasure.resource_id)

    @asynccontextmanager
    async def lifespan(app: Litestar) -> AsyncIterator[None]:
        hub = Hub()
        async with open_database(url, clock, files, hub) as database:
            app.state.services = Services(settings, clock, database, files, hub)
            await sweep(database, files)
            cleaner = FileCleaner(database, files, settings.data)
            runner = Runner(
                database,
                clock,
                {
                    Letter: postman.deliver,
                    Erasure: erase_files,
                    FileErasure: lambda job: cleaner.delete(job.route_id, [job.sha256]),
                },
            )
            work = [sweep_each_minute(database, files), runner.run(hub)]
            tasks = [asyncio.create_task(each) for each in work]
            tasks.append(await start_cleaning_up(database, cleaner))
            try:
                with hub.watch(WALKS) as changed:
                    app.state.shelf = Shelf(database, clock, changed)
                    yield
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)

    app = Litestar(
        route_handlers=[handler for feature in FEATURES for handler in feature.HANDLERS],
        lifespan=[lifespan],
        exception_handlers={Exception: answer_stray},
        openapi_config=None,  # Litestar cannot describe bodies that it does not decode. See web/openapi.py.
        logging_config=None,
    )
    app.state.maps = base_map
    # Litestar's own middleware runs only after routing, which would leave a 404 or 405 without its headers.
    app.asgi_handler = guarded(app.asgi_handler, settings)
    return app
