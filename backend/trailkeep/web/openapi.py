"""Describes the API from the endpoints' contracts and the structs that really are decoded and sent."""

import re
from collections.abc import Iterable
from http import HTTPStatus
from importlib.metadata import version
from typing import Any, TypeAlias

from msgspec import json

from trailkeep.web import errors
from trailkeep.web.call import COOKIE, ID, KEY_CHARACTERS, PATH_PATTERNS
from trailkeep.web.endpoint import Contract
from trailkeep_core.geometry import Path
from trailkeep_core.problems import ProblemDetails

Json: TypeAlias = dict[str, Any]

_TEXT: Json = {"type": "string"}
_NUMBER: Json = {"type": "integer", "minimum": 0}
_PARAMETERS: dict[str, tuple[str, Json]] = {
    "epoch": ("The epoch of the version that the caller has.", _TEXT),
    "since": ("The version that the caller has.", _NUMBER),
    "before": ("Only versions below this one.", _NUMBER),
    "q": ("Words that all have to occur. Case and accents do not matter.", _TEXT),
    "team": ("Only people whom this team of the caller's can take.", _TEXT),
    "size": ("For a photo: at most 480 px instead of 2048.", {"enum": ["small"]}),
    "piece": ("Counts from 0. Each but the last has the cut-out's `piece_bytes`.", _NUMBER),
    "tag": ("The cut-out's, for 412 if it has changed. For a tile the archive's, to allow caching.", _TEXT),
    "walk": ("Only those on the published walk of this name.", _TEXT),
    "category": ("Only those in the category with this id.", _TEXT),
    "lang": ("The language of categories, and of the spreadsheet.", {"enum": ["en", "de"]}),
    "page": ("Counts from 1.", _NUMBER),
    "z": ("The tile's zoom.", _NUMBER),
    "x": ("The tile's column, from the west.", _NUMBER),
    "y": ("The tile's row, from the north.", _NUMBER),
    "Accept-Language": ("German or English, for a new guest's name and for mail.", _TEXT),
    "Content-Range": ("With 206: the bytes that were sent.", _TEXT),
    "ETag": ("A route's revision, or a file's tag, in quotes.", _TEXT),
    "Idempotency-Key": ("Makes the write safe to repeat.", _TEXT | {"maxLength": KEY_CHARACTERS}),
    "If-Match": ("The revision that was loaded. Needed unless the route is being created.", _TEXT),
    "If-None-Match": ("In a write, * creates. In a read, the tag of a copy that the caller has.", _TEXT),
    "If-Poi-Match": ("The fingerprint that was loaded. Needed unless the station is being created.", _TEXT),
    "If-Range": ("The tag of the file that the range is meant for.", _TEXT),
    "Location": ("Where the upload goes on.", _TEXT),
    "Range": ("One range of bytes.", _TEXT),
    "Set-Cookie": ("The session.", _TEXT),
    "Tus-Extension": ("The supported extensions.", _TEXT),
    "Tus-Max-Size": ("The largest upload, in bytes.", _NUMBER),
    "Tus-Resumable": ("The protocol's version.", {"enum": ["1.0.0"]}),
    "Tus-Version": ("The supported versions.", _TEXT),
    "Upload-Length": ("The file's length in bytes.", _NUMBER),
    "Upload-Metadata": ("`sha256`, a space, and the Base64 of the file's hash in hex.", _TEXT),
    "Upload-Offset": ("How many of the file's bytes the server has.", _NUMBER),
    "Upload-Repeated": ("Present if the server already had bytes of this file.", {"enum": ["1"]}),
    "X-Poi-Id": ("The station's id.", _TEXT),
    "X-Poi-Lock": ("The key of the station's lock.", _TEXT),
    "X-Poi-Version": ("The station's fingerprint after the save.", _TEXT),
}
_REQUIRED = ("Upload-Length", "Upload-Metadata", "Upload-Offset", "piece", "z", "x", "y")


def describe(contracts: Iterable[Contract]) -> Json:
    schemas: Json = {}
    paths: dict[str, Json] = {}
    for contract in contracts:
        operations = paths.setdefault(contract.path.replace(":str}", "}"), {})
        operations[contract.method.lower()] = _operation(contract, schemas)
    # The struct holds the path as bytes that are already encoded, which says nothing about their shape.
    schemas["Route"]["properties"]["path"] = _schema(Path, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Trailkeep", "version": version("trailkeep")},
        "paths": paths,
        "security": [{"session": []}, {}],
        "components": {
            "schemas": schemas,
            "securitySchemes": {"session": {"type": "apiKey", "in": "cookie", "name": COOKIE}},
        },
    }


def _operation(contract: Contract, schemas: Json) -> Json:
    headers = {name: _described(name) for name in contract.gives}
    responses = {
        str(status): {"description": HTTPStatus(status).phrase, "headers": headers, **_content(body, schemas)}
        for status, body in contract.answers.items()
    }
    problem = {errors.MEDIA_TYPE: {"schema": _schema(ProblemDetails, schemas)}}
    responses["default"] = {"description": "A refusal. Its code says why.", "content": problem}
    operation = {
        "operationId": contract.name,
        "description": contract.description,
        "parameters": [
            *map(_path_parameter, re.findall(r"{(\w+):str}", contract.path)),
            *map(_parameter, contract.takes),
        ],
        "responses": responses,
    }
    if contract.body:
        schema = _content(contract.body, schemas)
        # An absent body reads as {}, so it is needed only where a field is.
        needed = isinstance(contract.body, type) and bool(schemas[contract.body.__name__].get("required"))
        operation["requestBody"] = {"required": needed, **schema}
    return operation


def _path_parameter(name: str) -> Json:
    pattern = PATH_PATTERNS.get(name, ID)
    return {
        "name": name,
        "in": "path",
        "required": True,
        "schema": _TEXT | {"pattern": f"^{pattern.pattern}$"},
    }


def _parameter(name: str) -> Json:
    place = "query" if name.islower() else "header"
    return {"name": name, "in": place, "required": name in _REQUIRED, **_described(name)}


def _described(name: str) -> Json:
    description, schema = _PARAMETERS[name]
    return {"description": description, "schema": schema}


def _content(body: object, schemas: Json) -> Json:
    if body is None:
        return {}
    if isinstance(body, str | tuple):
        media_types = [body] if isinstance(body, str) else body
        binary, document = {"schema": _TEXT | {"format": "binary"}}, {"schema": {"type": "object"}}
        return {"content": {kind: document if kind.endswith("+json") else binary for kind in media_types}}
    return {"content": {"application/json": {"schema": _schema(body, schemas)}}}


def _schema(kind: object, schemas: Json) -> Json:
    (schema,), components = json.schema_components([kind], ref_template="#/components/schemas/{name}")
    schemas.update(components)
    return schema
