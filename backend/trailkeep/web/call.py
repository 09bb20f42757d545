"""One HTTP request, as a handler sees it."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from hashlib import sha256
from ipaddress import IPv6Address, ip_network
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar

import msgspec
from litestar import Request
from litestar.connection import ASGIConnection
from litestar.datastructures import Cookie
from litestar.response.base import ASGIResponse
from msgspec import Struct, json

from trailkeep.access import rules as access
from trailkeep.access.receipts import Operation
from trailkeep.identity.rules import SESSION_SECONDS, Browser, Caller, renew_session
from trailkeep.live.hub import Hub
from trailkeep.settings import Settings
from trailkeep.storage.database import Database
from trailkeep.storage.files import FileStore
from trailkeep.storage.transaction import Clock, Transaction
from trailkeep.wording import preferred_language
from trailkeep_core.limits import MB, check_size
from trailkeep_core.problems import Problem

P = ParamSpec("P")
T = TypeVar("T")
Answer: TypeAlias = ASGIResponse
Rule: TypeAlias = Callable[Concatenate[Transaction, Caller, P], T]

COOKIE = "trailkeep_session"
_COOKIE = re.compile(rb"(?:^|;) *" + COOKIE.encode() + rb"=([\w.-]+)")
# Ids and hashes have exactly one spelling.
ID = re.compile("[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}")
SHA256 = re.compile("[0-9a-f]{64}")
PATH_PATTERNS = {
    "sha256": SHA256,
    "role": re.compile("(?:viewer|editor)"),
    "name": re.compile("[a-z0-9-]{1,80}"),
    "short": re.compile("[A-Za-z0-9]{1,20}"),  # People type it from a sign.
    "file": re.compile(r"[0-9a-f]{64}(?:\.[a-z0-9]+){0,2}"),
}  # Anything else is an id.
KEY_CHARACTERS = 200
SILENCE_SECONDS = 120


class Services(Struct, frozen=True):
    settings: Settings
    clock: Clock
    database: Database
    files: FileStore
    hub: Hub


class Call:
    def __init__(self, request: Request[Any, Any, Any]) -> None:
        self._request = request
        self._headers = dict(reversed(list(request.scope["headers"])))  # The first of a name counts.
        self._body = b""
        self._broke_off = False
        self.state = request.app.state  # Holds what belongs to features, which this layer cannot name.
        self.services: Services = self.state.services
        self.caller = caller_of(request)
        self.answer_headers: dict[str, str] = {}  # These go out with a refusal too.

    # The request

    def header(self, name: str) -> str | None:
        value = self._headers.get(name.encode())
        return None if value is None else value.decode("latin-1")

    def query(self, name: str) -> str | None:
        value: str | None = self._request.query_params.get(name)
        if value and "\0" in value:  # PostgreSQL cannot even compare it.
            raise Problem("malformed_request", reason=f"{name} holds a NUL character")
        return value

    def path(self, name: str) -> str:
        value: str = self._request.path_params[name]
        if not PATH_PATTERNS.get(name, ID).fullmatch(value):
            raise Problem("not_found")
        return value

    def number(self, name: str, text: str | None) -> int | None:
        if text is not None and not re.fullmatch("[0-9]{1,18}", text):
            raise Problem("malformed_request", reason=f"{name} must be a whole number, 0 or more")
        return None if text is None else int(text)

    @property
    def route_id(self) -> str:
        return self.path("route_id")

    @property
    def resource_id(self) -> str:
        return self.path("resource_id")

    @property
    def browser(self) -> Browser:
        return Browser(
            self.header("user-agent") or "", preferred_language(self.header("accept-language") or "")
        )

    @property
    def creates(self) -> bool:
        return self.header("if-none-match") == "*"

    @property
    def public_origin(self) -> str:
        return (
            self.services.settings.public_origin or f"{self._request.scope['scheme']}://{self.header('host')}"
        )

    @property
    def configured_origin(self) -> str:
        """For links that go to other people. Unlike ``public_origin``, no header has a say in it."""
        host, port = self._request.scope.get("server") or ("localhost", None)
        return self.services.settings.public_origin or self.services.settings.origin_at(host, port)

    @property
    def mail_origin(self) -> str | None:
        """None on a server with no mail."""
        return self.configured_origin if self.services.settings.smtp_url else None

    def operation(self) -> Operation:
        """Call it after reading the body. The lock's key is left out: a repeat may come with another."""
        key = self.header("idempotency-key")
        if not key:
            return Operation()
        if len(key) > KEY_CHARACTERS:
            raise Problem(
                "malformed_request", reason=f"Idempotency-Key has more than {KEY_CHARACTERS} characters"
            )
        conditions = [self.header(name) for name in ("if-none-match", "if-match", "if-poi-match")]
        digest = sha256(json.encode([self._request.method, self._request.scope["path"], conditions]))
        digest.update(self._body)
        return Operation(key, digest.hexdigest())

    async def chunks(self) -> AsyncIterator[bytes]:
        """The body as it arrives. It just ends if the connection breaks or falls silent."""
        self._broke_off = True
        while self._broke_off:
            try:
                async with asyncio.timeout(SILENCE_SECONDS):
                    message = await self._request.receive()
            except TimeoutError:
                return
            if message["type"] != "http.request":
                return
            self._broke_off = message.get("more_body", False)
            if message.get("body"):
                yield message["body"]

    async def raw_body(self, limit: int) -> bytes:
        check_size(
            self.number("Content-Length", self.header("content-length")) or 0, limit, "request_too_large"
        )
        body = bytearray()
        async for chunk in self.chunks():
            body += chunk
            check_size(len(body), limit, "request_too_large")
        if self._broke_off:
            raise Problem("malformed_request", reason="The body broke off")
        self._body = bytes(body)
        return self._body

    async def body(self, kind: type[T], limit: int = MB) -> T:
        async with self.access_first():
            return decode(await self.raw_body(limit), kind)

    # The rules

    async def read(self, rule: Rule[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        result = await self.services.database.read(lambda tx: rule(tx, self.caller, *args, **kwargs))
        await self._renew_session()
        return result

    async def write(self, rule: Rule[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        result = await self.services.database.write(lambda tx: rule(tx, self.caller, *args, **kwargs))
        await self._renew_session()
        return result

    async def require_access(self) -> None:
        await self.read(
            access.require, self.route_id, "viewer" if self._request.method == "OPTIONS" else "editor"
        )

    @asynccontextmanager
    async def access_first(self) -> AsyncIterator[None]:
        """Lets "no access" win over a refusal of the request's form, at no cost to a well-formed request."""
        try:
            yield
        except Problem:
            if "route_id" in self._request.path_params:
                await self.require_access()
            if "resource_id" in self._request.path_params:
                await self.read(access.require, self.resource_id, "owner", None)
            raise

    async def _renew_session(self) -> None:
        if self.caller.renewal_due:
            self.caller.renewal_due = False
            with suppress(Problem):  # A full server can still be read.
                await self.services.database.write(lambda tx: renew_session(tx, self.caller))
                self.set_session_cookie(self.caller.cookie)

    # The answer

    def add_header(self, name: str, value: str) -> None:
        self.answer_headers[name] = value

    def set_session_cookie(self, value: str) -> None:
        """An empty value deletes it."""
        lifetime = SESSION_SECONDS if value else 0
        secure = self._request.scope["scheme"] == "https" or self.public_origin.startswith("https:")
        cookie = Cookie(
            COOKIE, value=value, max_age=lifetime, httponly=True, samesite="strict", secure=secure
        )
        self.add_header("set-cookie", cookie.to_header(header="").strip())

    def json(self, value: object, status: int = 200, headers: dict[str, str] | None = None) -> Answer:
        return self.send(json.encode(value), "application/json", status, headers)

    def empty(self, status: int = 204, headers: dict[str, str] | None = None) -> Answer:
        return self.send(b"", "text/plain", status, headers)

    def send(
        self, body: bytes, media_type: str, status: int = 200, headers: dict[str, str] | None = None
    ) -> Answer:
        headers = self.answer_headers | (headers or {})
        return ASGIResponse(body=body, media_type=media_type, status_code=status, headers=headers)


def decode(body: bytes, kind: type[T]) -> T:
    try:
        return json.decode(body or b"{}", type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Problem("malformed_request", reason=str(error)[:300]) from error


def caller_of(connection: ASGIConnection[Any, Any, Any, Any]) -> Caller:
    cookie = _COOKIE.search(
        b"; ".join(value for name, value in connection.scope["headers"] if name == b"cookie")
    )
    host, _ = connection.scope.get("client") or ("", 0)
    return Caller(cookie[1].decode() if cookie else "", _network(host))


def _network(host: str) -> str:
    """An IPv6 customer has a whole /64 to pick addresses from, so that counts as one address."""
    if ":" in host:
        with suppress(ValueError):
            return str(IPv6Address(host).ipv4_mapped or ip_network((host, 64), strict=False))
    return host
