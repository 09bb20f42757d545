"""The device's view of the HTTP API. Only an answer of the expected shape counts as one."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from msgspec import DecodeError, json

from trailkeep_core.problems import Problem, ProblemDetails
from trailkeep_device.ports import Host, Network, Request, Response

T = TypeVar("T")

PATIENT_S = 20.0
# For a request that someone is waiting on, and that the app can do without.
BRIEF_S = 4.0


def route_path(route_id: str, station_id: str | None = None) -> str:
    return f"/api/routes/{route_id}" + (f"/stations/{station_id}" if station_id else "")


def resource_path(resource_id: str) -> str:
    return f"/api/resources/{resource_id}"


def escaped(text: str) -> str:
    """For a query string. urllib would add its size to every first visit."""
    return "".join(f"%{byte:02X}" for byte in text.encode())


class Server:
    def __init__(self, network: Network, host: Host, gate: Callable[[], Awaitable[None]]) -> None:
        self._gate = gate
        self._network = network
        self._host = host
        self.reachable = True

    async def ask(
        self,
        answer: type[T],
        method: str,
        path: str,
        body: object = None,
        headers: dict[str, str] | None = None,
        patience_s: float = PATIENT_S,
    ) -> T:
        response = await self._fetch(self._request(method, path, body, headers, patience_s))
        return self._decode(response, answer)

    async def tell(
        self,
        method: str,
        path: str,
        body: object = None,
        headers: dict[str, str] | None = None,
        patience_s: float = PATIENT_S,
    ) -> None:
        response = await self._fetch(self._request(method, path, body, headers, patience_s))
        self._expect(response.status == 204)

    async def upload(self, request: Request, on_progress: Callable[[int], None]) -> tuple[int, bool]:
        """Gives the upload's new offset, and whether the server had seen this request before."""
        response = await self._fetch(request, on_progress)
        self._expect(response.upload_offset is not None)
        return response.upload_offset or 0, response.upload_repeated

    async def put_file(self, path: str, sha256: str, size: int) -> None:
        """A stored file, in one piece."""
        headers = {"Content-Type": "application/octet-stream"}
        response = await self._fetch(Request("PUT", path, headers, None, (sha256, 0, size), PATIENT_S))
        self._expect(response.status == 204)

    def unanswered(self) -> Problem:
        self._set_reachable(False)
        return Problem("offline")

    def _request(
        self, method: str, path: str, body: object, headers: dict[str, str] | None, patience_s: float
    ) -> Request:
        usual = {} if method == "GET" else {"Idempotency-Key": self._host.new_id()}
        if body is not None:
            usual["Content-Type"] = "application/json"
        text = None if body is None else json.encode(body).decode()
        return Request(method, path, usual | (headers or {}), text, None, patience_s)

    async def _fetch(self, request: Request, on_progress: Callable[[int], None] | None = None) -> Response:
        await self._gate()
        try:
            response = await self._network.fetch(request, on_progress)
        except Problem as problem:
            raise (self.unanswered() if problem.code == "offline" else problem) from None
        if response.status == 413 and not response.body.startswith("{"):
            raise Problem("proxy_too_large")  # Waiting for better signal would never help.
        if response.status >= 400:
            details = self._decode(response, ProblemDetails)
            raise self.unanswered() if details.code == "server_unavailable" else Problem.of(details)
        return response

    def _decode(self, response: Response, answer: type[T]) -> T:
        try:
            decoded = json.decode(response.body, type=answer)
        except DecodeError:
            raise self.unanswered() from None  # A proxy or a hotspot's sign-in page spoke, not the server.
        self._set_reachable(True)
        return decoded

    def _expect(self, from_the_server: bool) -> None:
        if not from_the_server:
            raise self.unanswered()
        self._set_reachable(True)

    def _set_reachable(self, reachable: bool) -> None:
        if reachable != self.reachable:
            self.reachable = reachable
            self._host.notify("status")
