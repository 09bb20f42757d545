"""The page's part in rescue files, without the ZIP around them."""

from msgspec import json

from trailkeep_device import rescue


def write_rescue(disk, unkept=(), only=None):
    """Gives the manifest and the files, of all routes or ``only`` of one."""
    tables = {"routes": {}, "outbox": {}, "tray": {}}
    for (table, key), text in (disk.records | {(table, key): text for table, key, text in unkept}).items():
        if text is not None:
            tables.setdefault(table, {})[key] = json.decode(text)
    changed = {record["route_id"] for record in (tables["outbox"] | tables["tray"]).values()}
    routes = {
        route_id: title_only(route) if route["withdrawn_at"] else route
        for route_id, route in tables["routes"].items()
        if only in (None, route_id)
        and (route["local"] or (route["lost"] and not route["withdrawn_at"]) or route_id in changed)
    }
    chosen = {
        f"stations/{route_id}": tables.get(f"stations/{route_id}", {})
        for route_id, route in routes.items()
        if not route["withdrawn_at"]
    }
    chosen |= {"routes": routes, "outbox": {k: c | {"lock": None} for k, c in tables["outbox"].items()}}
    chosen |= {"tray": tables["tray"], "suggestions": tables.get("suggestions", {})}
    manifest = json.encode({"format": rescue.FORMAT, "tables": chosen}).decode()
    return manifest, {name: body for name, body in disk.files.items() if name in manifest}


def title_only(route):
    content = {"kind": "route", "title": route["content"]["title"]}
    head = route["head"] and route["head"] | {"description": "", "path_summary": None, "translations": {}}
    return route | {"content": content, "head": head, "content_version": 0, "version": None, "removed": {}}


async def carry_over(device, manifest, files, takes=None):
    await rescue.check_rescue(device, manifest)
    for name, body in files.items():
        device.storage.stage(name, body)
        await rescue.keep_rescued_file(device, name, len(body))
        device.storage.unstage(name)
    return await rescue.open_rescue(device, manifest, takes or {})
