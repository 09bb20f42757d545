"""The one translation of refusals and faults to HTTP."""

import logging
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException
from litestar.response.base import ASGIResponse
from msgspec import json
from msgspec.structs import replace

from trailkeep.storage.files import NO_ROOM
from trailkeep.wording import catalogue
from trailkeep_core.problems import Code, Problem

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
# Any other code is about what the request says, and answers 422.
_CODES: dict[int, tuple[Code, ...]] = {
    400: ("malformed_request",),
    401: ("no_session",),
    403: (
        "forbidden",
        "staff_only",
        "invitee_outside",
        "foreign_origin",
        "editing_paused",
        "not_your_station",
        "sign_in_needed",
        "invitation_code_needed",
        "account_deactivated",
        "account_needed",
        "password_wrong",
        "current_password_wrong",
        "sharing_off",
        "outside_organisation",
        "no_organisation",
        "team_admins_only",
        "under_review",
        "route_published",
        "copies_forbidden",
        "contributions_off",
        "contributions_closed",
        "votes_need_account",
    ),
    404: (
        "not_found",
        "no_code",
        "code_wrong",
        "turned_away",
        "no_offline_map",
        "link_wrong",
        "recovery_key_wrong",
        "person_unknown",
    ),
    405: ("method_not_allowed",),
    409: (
        "files_missing",
        "code_held",
        "stations_locked",
        "group_full",
        "too_many_groups",
        "upload_offset",
        "no_mail",
        "account_exists",
        "guests_only",
        "last_admin",
        "team_full",
        "owner_cannot_leave",
        "not_submitted",
        "votes_would_be_lost",
        "too_many_waiting",
        "last_category",
    ),
    410: (
        "station_removed",
        "link_used",
        "link_lapsed",
        "mail_code_used",
        "mail_code_lapsed",
        "mail_spent",
        "file_erased",
        "contribution_removed",
    ),
    412: ("stale", "tus_version_unknown", "changed_since_preview", "contribution_changed"),
    413: (
        "request_too_large",
        "photo_too_large",
        "photo_too_many_pixels",
        "recording_too_large",
        "quota_exceeded",
    ),
    415: ("content_type_wrong",),
    416: ("range_unsatisfiable",),
    423: ("locked", "lock_lost", "send_under_way"),
    428: ("precondition_required",),
    429: ("too_many_requests", "too_many_guesses", "too_many_mails", "too_many_tries"),
    500: ("server_error",),
    503: ("server_unavailable",),
    507: ("server_full",),
}
_STATUS = {code: status for status, codes in _CODES.items() for code in codes}


def problem_answer(problem: Problem, headers: dict[str, str]) -> ASGIResponse:
    status, body = _rendered(problem)
    if status == 429:
        headers = headers | {"retry-after": str(int(problem.details.facts["minutes"]) * 60)}
    return ASGIResponse(body=body, status_code=status, media_type=MEDIA_TYPE, headers=headers)


def answer_error(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    """For whatever no endpoint has answered itself."""
    problem = _as_problem(error)
    if problem.code == "server_error":
        log.error("%s %r failed", request.method, request.scope["path"], exc_info=error)
    status, body = _rendered(problem)
    headers = error.headers if isinstance(error, HTTPException) else None
    return Response(body, status_code=status, media_type=MEDIA_TYPE, headers=headers)


def _as_problem(error: Exception) -> Problem:
    if isinstance(error, Problem):
        return error
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return Problem("server_full")
    if isinstance(error, HTTPException) and error.status_code == 404:
        return Problem("not_found")
    if isinstance(error, HTTPException) and error.status_code == 405:
        return Problem("method_not_allowed")
    if isinstance(error, HTTPException) and error.status_code < 500:
        return Problem("malformed_request", reason=error.detail)
    return Problem("server_error")


def _rendered(problem: Problem) -> tuple[int, bytes]:
    status = _STATUS.get(problem.code, 422)
    detail = catalogue("problems", "en")[problem.code].format_map(problem.details.facts)
    return status, json.encode(replace(problem.details, status=status, detail=detail))
