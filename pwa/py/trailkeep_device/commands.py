"""Everything that the page can ask for. Its TypeScript types are generated from these signatures."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from typing import Any

from msgspec import Struct, defstruct, json
from msgspec.structs import asdict

from trailkeep_core.problems import Problem, ProblemDetails
from trailkeep_device import (
    account,
    copies,
    decisions,
    drafts,
    eras,
    erasing,
    exporting,
    field,
    forms,
    groups,
    history,
    home,
    importing,
    parting,
    people,
    picking,
    publishing,
    reach,
    rescue,
    sending,
    sharing,
    signing_in,
    sorting,
    suggesting,
    teams,
    tracing,
    translating,
    tray,
    tray_views,
    upkeep,
    views,
)
from trailkeep_device.device import Device
from trailkeep_device.tables import OUTBOX, ROUTES, profile


async def catch_up(device: Device) -> None:
    """Learn whether there is signal and what is new. This sends no change, ever."""
    with suppress(Problem):
        await people.refresh_profile(device)
        await copies.refresh_list(device)
        with_changes = {change.route_id for change in (await device.records.all(OUTBOX)).values()}
        for route in (await device.records.all(ROUTES)).values():
            if (
                route.id in with_changes
                and route.head
                and not route.lost
                and (route.head.version != route.version or route.locks)  # Locks move no version.
            ):
                await copies.refresh(device, route.id)
        if not (await device.records.run(profile)).participation:
            await suggesting.fetch_participation(device)
    await upkeep.tidy(device)
    await parting.forget_withdrawn(device)


async def refresh(device: Device, route_id: str) -> None:
    await copies.refresh(device, route_id)


COMMANDS: dict[str, Callable[..., Awaitable[object]]] = {
    command.__name__: command
    for command in (
        *(views.status, views.routes, views.route, views.station, views.outbox, views.form_state),
        *(catch_up, refresh, upkeep.tidy, upkeep.sweep_files, people.set_profile),
        *(drafts.create_draft, drafts.delete_route, drafts.cargo, drafts.add_stations),
        *(
            forms.open_form,
            forms.new_station,
            forms.edit,
            forms.close_form,
            forms.get_changes,
            forms.rank_for,
        ),
        *(forms.report_activity, forms.announce_editing, forms.begin_take, forms.resume_form),
        *(tracing.draw_path, tracing.elevation, tracing.begin_walk, tracing.walk_step, tracing.end_walk),
        tracing.interrupted_walk,
        *(importing.archive_rules, importing.check_route_file, importing.preview_route_file),
        *(importing.keep_imported_file, importing.import_preview, importing.new_points, importing.add_points),
        *(exporting.plan_export, exporting.export_route, exporting.export_bundle),
        *(
            picking.check_media,
            picking.check_heic,
            tray_views.tray,
            tray_views.trays,
            sorting.plan_sorting,
            sorting.sort_stations,
        ),
        *(tray.add_to_tray, tray.remove_from_tray, tray.move_tray_to_draft, tray.place_files),
        *(field.check_readiness, field.fetch_route, field.plan_map),
        *(history.versions, history.removed_stations, history.fetch_path_of, history.bring_back),
        *(rescue.unkept_records, rescue.check_rescue, rescue.keep_rescued_file, rescue.open_rescue),
        *(sending.send, sending.stop_sending),
        *signing_in.COMMANDS,
        *account.COMMANDS,
        *translating.COMMANDS,
        *(*publishing.COMMANDS, *erasing.COMMANDS),
        *suggesting.COMMANDS,
        *(decisions.compare, decisions.keep_picks, decisions.choose, decisions.discard),
        *(decisions.keep_as_new_station, decisions.copy_to_draft),
        *(groups.start_group, groups.set_code, groups.group, groups.close_group, groups.remove_member),
        *(groups.set_editing, groups.report_unsent),
        *(groups.answer_door, groups.read_code, groups.join, groups.ask_door, groups.leave_door),
        *(*sharing.COMMANDS, *reach.COMMANDS, *teams.COMMANDS, *parting.COMMANDS, *home.COMMANDS),
    )
}


@cache
def arguments_of(name: str) -> type[Struct]:
    command = COMMANDS[name]
    types = [(key, kind) for key, kind in command.__annotations__.items() if key not in ("device", "return")]
    defaults = command.__defaults__ or ()
    required = len(types) - len(defaults)
    optional = [(*each, default) for each, default in zip(types[required:], defaults, strict=True)]
    fields: list[Any] = [*types[:required], *optional]
    return defstruct(name, fields, forbid_unknown_fields=True)


async def run(device: Device, name: str, /, *arguments: Any, **named: Any) -> object:
    with eras.one_command():
        return await COMMANDS[name](device, *arguments, **named)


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
