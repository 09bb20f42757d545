"""For every request: whose forwarded headers count, which origins may write, the security headers."""

from typing import Any, cast
from urllib.parse import urlsplit

from litestar.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from trailkeep.settings import Settings
from trailkeep.web.errors import problem_answer
from trailkeep_core.problems import Problem

_READS = ("GET", "HEAD", "OPTIONS")
_FOREIGN_SOCKET = 4403
_POLICY = b"content-security-policy"


def guarded(app: ASGIApp, settings: Settings) -> ASGIApp:
    public_origin = settings.public_origin
    policy = _POLICY, content_security_policy(settings.tile_url).encode()
    security_headers = [
        (b"referrer-policy", b"strict-origin-when-cross-origin"),  # OpenStreetMap's tiles need the origin.
        (b"x-content-type-options", b"nosniff"),
        (b"cross-origin-resource-policy", b"same-origin"),
    ]

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        is_api = scope["path"].startswith("/api")

        async def send_secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = dict(message["headers"])
                headers = [*message["headers"], *security_headers]
                if _POLICY not in own:
                    headers.append(policy)
                if is_api and b"cache-control" not in own:
                    headers.append((b"cache-control", b"no-store"))
                message["headers"] = headers
            await send(message)

        if scope.get("method") in _READS or _is_own(scope, public_origin):
            await app(scope, receive, send_secured)
        elif scope.get("method"):
            await problem_answer(Problem("foreign_origin"), {})(scope, receive, send_secured)
        else:
            await send({"type": "websocket.close", "code": _FOREIGN_SOCKET, "reason": ""})

    return _behind_proxies(guard, settings.trusted_proxies) if settings.trusted_proxies else guard


def content_security_policy(tile_url: str) -> str:
    tiles = urlsplit(tile_url)
    tile_origin = (
        f" {tiles.scheme}://{tiles.netloc.replace('{s}', '*')}" if tiles.scheme and tiles.netloc else ""
    )
    return (
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; "
        f"img-src 'self' blob: data:{tile_origin}; media-src 'self' blob:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )


def _is_own(scope: Scope, public_origin: str) -> bool:
    """A request with neither header comes from a script, which has no one else's cookie to misuse."""
    headers = dict(scope["headers"])
    if headers.get(b"sec-fetch-site", b"none") not in (b"same-origin", b"none"):
        return False
    if b"origin" not in headers:
        return True
    origin, host = (headers.get(name, b"").decode("latin-1").lower() for name in (b"origin", b"host"))
    if public_origin and origin == public_origin:
        return True
    # A proxy may have ended the TLS, so an https page can arrive over plain HTTP. The reverse cannot happen.
    return origin == f"https://{host}" or (origin == f"http://{host}" and scope["scheme"] in ("http", "ws"))


def _behind_proxies(app: ASGIApp, trusted_proxies: str) -> ASGIApp:
    # uvicorn and Litestar each have their own types for the same ASGI messages.
    forwarding = ProxyHeadersMiddleware(cast(Any, app), trusted_proxies)

    async def forward_host(scope: Scope, receive: Receive, send: Send) -> None:
        """uvicorn's middleware takes over the client's address and the scheme, but not the host."""
        client, host = scope.get("client"), dict(scope["headers"]).get(b"x-forwarded-host")
        if host and client and client[0] in forwarding.trusted_hosts:
            others = [header for header in scope["headers"] if header[0] != b"host"]
            scope["headers"] = [*others, (b"host", host.split(b",")[0].strip())]
        await cast(ASGIApp, forwarding)(scope, receive, send)

    return forward_host
