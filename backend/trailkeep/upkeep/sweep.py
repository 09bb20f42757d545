"""Clears what has lapsed. It is safe to run in any number of processes at once."""

import asyncio
import logging

from trailkeep.allowances import rates
from trailkeep.groups import joining
from trailkeep.media import rules as media
from trailkeep.routes import locks
from trailkeep.sharing import links
from trailkeep.storage.database import Database
from trailkeep.storage.files import FileStore
from trailkeep.storage.transaction import MINUTE

log = logging.getLogger(__name__)


async def sweep(database: Database, files: FileStore) -> None:
    try:
        for unit in (locks.sweep, joining.sweep, links.sweep, rates.sweep):
            await database.write(unit)
        # An upload's row comes before its file. So a file that is listed first, and then has no row, is dead.
        on_disk = await asyncio.to_thread(files.upload_ids)
        for upload_id in on_disk - await database.write(media.sweep):
            await asyncio.to_thread(files.discard, upload_id)
    except Exception:
        # A full disk must neither keep the server from starting nor end the sweeps for good.
        log.exception("The sweep failed, and will be tried again in a minute")


async def sweep_each_minute(database: Database, files: FileStore) -> None:
    while True:
        await asyncio.sleep(MINUTE)
        await sweep(database, files)
