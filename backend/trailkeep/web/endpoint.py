"""Declares an API endpoint once, for both routing and the API's description."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from litestar import Request
from litestar.handlers import HTTPRouteHandler
from litestar.types import Method, Receive, Scope, Send
from msgspec import Struct

from trailkeep.web.call import Answer, Call
from trailkeep.web.errors import problem_answer
from trailkeep_core.problems import Problem

ROUTE = "/api/routes/{route_id:str}"
RESOURCE = "/api/resources/{resource_id:str}"
KEY = "Idempotency-Key"

Handler = Callable[[Call], Awaitable[Answer]]


class Contract(Struct, frozen=True):
    """A body is given as a type for JSON, as one or more media types for bytes, or as None."""

    name: str
    description: str
    method: Method
    path: str
    answers: Mapping[int, object]
    body: object
    takes: Sequence[str]  # Headers, and in lower case query parameters.
    gives: Sequence[str]


def endpoint(
    method: Method,
    path: str,
    answers: Mapping[int, object],
    *,
    body: object = None,
    takes: Sequence[str] = (),
    gives: Sequence[str] = (),
) -> Callable[[Handler], HTTPRouteHandler]:
    def declare(handler: Handler) -> HTTPRouteHandler:
        async def handle(request: Request[Any, Any, Any]) -> Answer:
            call = Call(request)
            try:
                return await handler(call)
            except Problem as problem:
                return problem_answer(problem, call.answer_headers)

        contract = Contract(
            handler.__name__, handler.__doc__ or "", method, path, answers, body, takes, gives
        )
        return lean(method, path, handle, {"contract": contract})

    return declare


def lean(
    method: Method,
    path: str,
    handle: Callable[[Request[Any, Any, Any]], Awaitable[Answer]],
    options: dict[str, object],
) -> HTTPRouteHandler:
    """Answering as middleware skips Litestar's search for arguments to inject, of which there are none."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        await (await handle(Request(scope, receive, send)))(scope, receive, send)

    middleware = [lambda app: serve]
    return HTTPRouteHandler(path, http_method=method, status_code=200, opt=options, middleware=middleware)(
        handle
    )
