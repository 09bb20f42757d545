"""Runs the app under uvicorn."""

import asyncio
import gc
import logging
import multiprocessing
import signal
import socket
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import uvicorn
from uvicorn.supervisors import Multiprocess

from trailkeep.accounts import setting_up
from trailkeep.app import create_app
from trailkeep.backups import occupancy
from trailkeep.demo import filling
from trailkeep.settings import Settings, SetupError
from trailkeep.storage.once import run_once
from trailkeep.storage.transaction import Clock, Transaction
from trailkeep_core.problems import Problem

log = logging.getLogger(__name__)

# Every write can be repeated and every upload resumed, so a slow request is not worth waiting for.
SHUTDOWN_SECONDS = 2
WORKER_START_SECONDS = 60


class _Server(uvicorn.Server):
    on_ready: Callable[[int], None]

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        await asyncio.to_thread(self.on_ready, self.servers[0].sockets[0].getsockname()[1])


class _Workers(Multiprocess):
    on_ready: Callable[[int], None]
    failed = False

    def init_processes(self) -> None:
        super().init_processes()
        if all(process.wait_until_ready(WORKER_START_SECONDS) for process in self.processes):
            self.on_ready(self.sockets[0].getsockname()[1])
        elif not self.signal_queue:
            self.failed = True
            self.should_exit.set()
        else:
            self.handle_signals()


def serve(settings: Settings, clock: Clock = time.time, *, demo: bool = False) -> None:
    """Blocks until SIGTERM or SIGINT. For several workers, the clock has to be picklable."""
    with occupancy.shared(settings):
        _run(settings, clock, demo)


def _run(settings: Settings, clock: Clock, demo: bool) -> None:
    # Also with workers, so that a wrong setting is reported once, before any of them starts.
    config = _config(settings, create_app(settings, clock))
    try:
        config.load()
    except OSError as error:
        raise SetupError(f"The TLS certificate or key cannot be used: {error}") from error
    if demo:
        filling.fill(settings, clock)
    on_ready = partial(_say_ready, settings, clock, filling.welcome if demo else _offer_set_up)
    if settings.workers == 1:
        gc.freeze()  # What has been imported lives for ever, and need never be searched.
        server = _Server(config)
        server.on_ready = on_ready
        server.run()
        return
    config = _config(
        settings,
        partial(create_app, settings, clock),
        factory=True,
        callback_notify=_stop_if_orphaned,
        timeout_notify=0,
        timeout_worker_healthcheck=WORKER_START_SECONDS,  # A replacement cannot answer while it imports.
    )
    workers = _Workers(config, sockets=[config.bind_socket()])
    workers.on_ready = on_ready
    workers.run()
    if workers.failed:
        raise SetupError("A worker failed to start.")


def _config(settings: Settings, app: Any, **options: Any) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        host=settings.host,
        port=settings.port,
        workers=settings.workers,
        ssl_certfile=settings.tls_cert,
        ssl_keyfile=settings.tls_key,
        lifespan="on",
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,  # uvicorn would trust loopback. The app knows which proxies are configured.
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        ws_max_size=1024,  # Clients only listen.
        **options,
    )


async def _stop_if_orphaned() -> None:
    """The workers of a killed server would hold its port against the next one."""
    parent = multiprocessing.parent_process()
    if parent and not parent.is_alive():
        signal.raise_signal(signal.SIGTERM)


def link_origin(settings: Settings, port: int) -> str:
    """For links that are printed."""
    host = "localhost" if settings.host in ("0.0.0.0", "::") else settings.host
    return settings.public_origin or settings.origin_at(host, port)


def _offer_set_up(tx: Transaction, origin: str) -> str | None:
    link = setting_up.offer(tx, origin)
    return link and f"This server has no admin yet. This link makes one, and works once:\n{link}"


def _say_ready(
    settings: Settings, clock: Clock, advise: Callable[[Transaction, str], str | None], port: int
) -> None:
    """Only a start that has succeeded makes a new link, since that ends the earlier one."""
    try:
        advice = run_once(settings, clock, lambda tx: advise(tx, link_origin(settings, port)))
    except (Problem, OSError) as error:  # A full server can still be read.
        advice = f"No link for a first admin could be made: {error}"
    if settings.smtp_url and not settings.public_url:
        log.warning(
            "Links in mails will lead to the address that this server listens on. Set TRAILKEEP_PUBLIC_URL."
        )
    ready = f"Trailkeep is ready at {settings.origin_at(settings.host, port)}\n"
    # In one write, for a script that closes the pipe after the first line.
    print(f"{ready}{advice}\n" if advice else ready, end="", flush=True)
