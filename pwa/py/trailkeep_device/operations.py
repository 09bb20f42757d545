"""Turns a change into one frozen write, and that write into a request."""

from msgspec import Raw, json
from msgspec.structs import asdict

from trailkeep_core.content import Content, RouteContent
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Receipt
from trailkeep_device.changes import Change, Operation
from trailkeep_device.device import Device
from trailkeep_device.locks import lock_header
from trailkeep_device.records import FILES
from trailkeep_device.server import route_path


async def compose(device: Device, change: Change, expects: str | None) -> Operation:
    content, body = change.mine.normalised(), None
    if not change.removed:
        content.check()
        fields = await _fields(device, content, change.baseline)
        if change.set_aside:
            fields["set_aside"] = [
                await _lost_fields(device, lost, change.baseline) for lost in change.set_aside
            ]
        body = json.encode(fields).decode()
    return Operation(
        key=device.host.new_id(), expects=expects, body=body, content=content, set_aside=change.set_aside
    )


async def write(device: Device, change: Change, operation: Operation) -> Receipt:
    headers = {"Idempotency-Key": operation.key}
    if operation.expects is None:
        headers["If-None-Match"] = "*"
    elif change.station_id:
        headers |= lock_header(change) | {"If-Poi-Match": operation.expects}
    else:
        headers["If-Match"] = f'"{operation.expects}"'
    method, body = ("DELETE", None) if operation.body is None else ("PUT", Raw(operation.body))
    receipt = await device.server.ask(
        Receipt, method, route_path(change.route_id, change.station_id), body, headers
    )
    if receipt.operation != operation.key or receipt.id != (change.station_id or change.route_id):
        raise device.server.unanswered()
    return receipt


async def _lost_fields(device: Device, lost: Content, baseline: Content | None) -> dict[str, object]:
    """A former path that this device never fetched is in the history already, so the words go alone."""
    if isinstance(lost, RouteContent) and lost.path and not await device.records.get(FILES, lost.path.sha256):
        return {name: value for name, value in asdict(lost).items() if name != "path"}
    return await _fields(device, lost, baseline)


async def _fields(device: Device, content: Content, baseline: Content | None) -> dict[str, object]:
    fields = asdict(content)
    if not isinstance(content, RouteContent):
        return fields
    if isinstance(baseline, RouteContent) and baseline.path == content.path:
        del fields["path"]  # The server keeps what is left out, so a new title moves no path data.
    elif content.path:
        points = await device.storage.read_file(content.path.sha256)
        if points is None:
            raise Problem("file_lost", sha256=content.path.sha256)
        fields["path"] = Raw(points)
    return fields
