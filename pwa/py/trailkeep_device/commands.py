"""Everything that the page can ask for. Its TypeScript types are generated from the commands' signatures."""

from collections.abc import Awaitable, Callable
from functools import cache
from importlib import import_module
from typing import Any, TypeAlias, cast

from msgspec import Struct, defstruct, json
from msgspec.structs import asdict

from trailkeep_core.problems import Problem, ProblemDetails
from trailkeep_device import eras, home, views
from trailkeep_device.device import Device

Command: TypeAlias = Callable[..., Awaitable[object]]

# The first screen waits only for these. The others are imported in this order, until a command is found.
_LOADED: dict[str, Command] = {
    each.__name__: cast(Command, each) for each in (*views.COMMANDS, *home.COMMANDS)
}
_LATER = (
    "account", "tracing", "upkeep", "catching_up", "groups", "people", "forms",
    "sending", "drafts", "decisions", "erasing", "exporting", "field", "history", "importing",
    "parting", "picking", "publishing", "reach", "rescue", "sharing", "signing_in",
    "sorting", "suggesting", "teams", "translating", "tray", "tray_views",
)  # fmt: skip


def find(name: str) -> Command:
    return _LOADED.get(name) or load(until=name)[name]


def load(until: str | None = None) -> dict[str, Command]:
    for module in _LATER:
        if until not in _LOADED:
            for command in import_module(f"trailkeep_device.{module}").COMMANDS:
                _LOADED.setdefault(command.__name__, command)
    return _LOADED


@cache
def arguments_of(name: str) -> type[Struct]:
    command = find(name)
    types = [(key, kind) for key, kind in command.__annotations__.items() if key not in ("device", "return")]
    defaults = command.__defaults__ or ()
    required = len(types) - len(defaults)
    optional = [(*each, default) for each, default in zip(types[required:], defaults, strict=True)]
    fields: list[Any] = [*types[:required], *optional]
    return defstruct(name, fields, forbid_unknown_fields=True)


async def run(device: Device, name: str, /, *arguments: Any, **named: Any) -> object:
    with eras.one_command():
        return await find(name)(device, *arguments, **named)


async def execute(device: Device, name: str, arguments: str) -> str:
    """Run a command from JSON to JSON: ``{"result": …}`` or ``{"problem": …}``."""
    answer: dict[str, object]
    try:
        answer = {
            "result": await run(device, name, **asdict(json.decode(arguments, type=arguments_of(name))))
        }
    except Problem as problem:
        answer = {"problem": problem.details}
    except Exception:
        import traceback  # Not needed to start the app.

        traceback.print_exc()
        answer = {"problem": ProblemDetails(code="device_error")}
    return json.encode(answer).decode()
