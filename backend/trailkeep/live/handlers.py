import asyncio
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from litestar import WebSocket, websocket
from litestar.exceptions import WebSocketDisconnect

from trailkeep.access import rules as access
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.storage.transaction import Transaction
from trailkeep.web.call import ID, Services, caller_of
from trailkeep.web.endpoint import ROUTE
from trailkeep_core.problems import Problem

NO_ACCESS = 4404
TRY_AGAIN_LATER = 1013


@websocket(ROUTE + "/live")
async def watch_route(socket: WebSocket[Any, Any, Any]) -> None:
    route_id = socket.path_params["route_id"]

    def topics(tx: Transaction, caller: Caller) -> list[str]:
        found = access.find(tx, caller, route_id) if ID.fullmatch(route_id) else None
        return [route_id, found.user_id] if found else []

    await _watch(socket, topics)


@websocket("/api/me/live")
async def watch_me(socket: WebSocket[Any, Any, Any]) -> None:
    await _watch(socket, lambda tx, caller: [user.id] if (user := identity.find(tx, caller)) else [])


async def _watch(
    socket: WebSocket[Any, Any, Any], topics: Callable[[Transaction, Caller], list[str]]
) -> None:
    """Says "changed" whenever one of the caller's topics is announced, and closes when they have none."""
    services: Services = socket.app.state.services
    caller, changed = caller_of(socket), asyncio.Event()

    async def reason_to_close(watching: ExitStack | None = None) -> int | None:
        try:
            found = await services.database.read(lambda tx: topics(tx, caller))
        except Problem:  # The database is away.
            return TRY_AGAIN_LATER
        if watching:
            for topic in found:
                watching.enter_context(services.hub.watch(topic, changed))
        return None if found else NO_ACCESS

    with ExitStack() as watching, suppress(WebSocketDisconnect, OSError):
        # The second check catches a change that fell between the first and the start of the watching.
        if reason := await reason_to_close(watching) or await reason_to_close():
            await socket.close(reason)
            return
        await socket.accept()
        leaving = asyncio.create_task(_until_disconnect(socket))
        leaving.add_done_callback(lambda _: changed.set())
        try:
            while not reason and not leaving.done():
                await socket.send_text("changed")
                await changed.wait()
                changed.clear()
                reason = await reason_to_close()
            if reason and not leaving.done():
                await socket.close(reason)
        finally:
            leaving.cancel()


async def _until_disconnect(socket: WebSocket[Any, Any, Any]) -> None:
    while (await socket.receive())["type"] != "websocket.disconnect":
        pass


HANDLERS = [watch_route, watch_me]
