"""The one catalogue of things that can be refused.

Each code has a sentence in ``messages/problems.<language>.json``, with the problem's facts as placeholders.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

Code: TypeAlias = Literal[
    # Any request
    "malformed_request",
    "request_too_large",
    "method_not_allowed",
    "foreign_origin",
    "no_session",
    "not_found",
    "forbidden",
    "precondition_required",
    "key_reused",
    "too_many_requests",
    "quota_exceeded",
    "server_full",
    "server_error",
    "server_unavailable",
    # Content
    "title_missing",
    "title_too_long",
    "text_too_long",
    "name_invalid",
    "position_invalid",
    "radius_invalid",
    "rank_invalid",
    "too_many_points",
    "too_many_stations",
    "too_many_files",
    "too_many_languages",
    "language_invalid",
    # Saving
    "stale",
    "station_removed",
    "locked",
    "lock_lost",
    "send_under_way",
    "files_missing",
    # Groups
    "code_malformed",
    "code_held",
    "code_wrong",
    "no_code",
    "stations_locked",
    "group_full",
    "too_many_groups",
    "too_many_guesses",
    "turned_away",
    "editing_paused",
    "not_your_station",
    # Accounts
    "email_invalid",
    "no_mail",
    "link_wrong",
    "link_used",
    "link_lapsed",
    "mail_code_wrong",
    "mail_code_used",
    "mail_code_lapsed",
    "mail_spent",
    "too_many_mails",
    "too_many_tries",
    "sign_in_needed",
    "invitation_code_needed",
    "invitation_code_wrong",
    "account_deactivated",
    "account_needed",
    "account_exists",
    "password_wrong",
    "current_password_wrong",
    "password_invalid",
    "recovery_key_wrong",
    "guests_only",
    "staff_only",
    "last_admin",
    # Sharing and teams
    "sharing_off",
    "outside_organisation",
    "invitee_outside",
    "person_unknown",
    "no_organisation",
    "outside_team_organisation",
    "team_admins_only",
    "team_full",
    "end_in_past",
    "heir_invalid",
    "heir_unknown",
    "heir_needs_account",
    "owner_cannot_leave",
    # Administration
    "organisation_exists",
    "organisation_gone",
    "heir_gone",
    "number_invalid",
    "date_invalid",
    # Publishing
    "under_review",
    "route_published",
    "no_stations",
    "stations_unplaced",
    "consent_missing",
    "credit_too_long",
    "changed_since_preview",
    "not_submitted",
    "reason_invalid",
    "copies_forbidden",
    "file_erased",
    "report_invalid",
    # Contributions
    "line_too_short",
    "area_too_few_corners",
    "area_open",
    "area_crosses_itself",
    "area_has_holes",
    "shape_too_many_points",
    "shape_too_large",
    "place_missing",
    "category_invalid",
    "last_category",
    "walk_not_public",
    "contributions_off",
    "contributions_closed",
    "contribution_removed",
    "contribution_changed",
    "votes_would_be_lost",
    "votes_need_account",
    "too_many_waiting",
    # Maps
    "no_offline_map",
    # Files
    "not_a_photo",
    "not_a_recording",
    "not_media",
    "photo_too_large",
    "photo_too_many_pixels",
    "recording_too_large",
    "tus_version_unknown",
    "content_type_wrong",
    "range_unsatisfiable",
    "upload_offset",
    "upload_corrupt",
    "route_file_too_large",
    "not_a_route_file",
    "media_needs_route",
    "spreadsheet_file",
    "is_rescue_file",
    "route_file_newer",
    "file_broken",
    "nested_too_deeply",
    "geojson_invalid",
    "feature_off_earth",
    "archive_broken",
    "archive_too_large",
    "too_many_entries",
    "columns_unknown",
    "column_twice",
    "columns_disagree",
    "coordinates_split",
    "row_swapped",
    "row_in_one_cell",
    "row_too_long",
    "quotes_broken",
    "coordinate_unreadable",
    "coordinates_swapped",
    "coordinates_ambiguous",
    "coordinates_projected",
    "route_not_fetched",
    "import_interrupted",
    "xml_entities",
    "coordinate_invalid",
    "route_file_empty",
    "no_path",
    # On the device only
    "offline",
    "access_lost",
    "view_only",
    "open_elsewhere",
    "file_lost",
    "not_on_map",
    "choice_missing",
    "changes_unsent",
    "storage_full",
    "storage_failed",
    "device_error",
    "worker_restarted",
    "identity_changed",
    "finish_first",
    "proxy_too_large",
    "restored",
    "not_a_rescue_file",
    "rescue_newer",
]

Fact: TypeAlias = str | int | float


class ProblemDetails(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A refusal as it travels (RFC 9457). ``code`` is stable; ``detail`` is for people."""

    code: Code
    status: int = 0
    detail: str = ""
    facts: dict[str, Fact] = {}
    # With "locked" and "send_under_way": who holds the lock, and which lock a takeover would replace.
    holder: str | None = None
    lock_id: str | None = None
    # With "files_missing": each file's SHA-256, and how many of its bytes the server already has.
    missing: dict[str, int] = {}


class Problem(Exception):
    """Raised for whatever a person or a program can put right."""

    def __init__(self, code: Code, **facts: Fact) -> None:
        super().__init__(code, facts)
        self.details = ProblemDetails(code=code, facts=facts)

    @classmethod
    def of(cls, details: ProblemDetails) -> "Problem":
        problem = cls(details.code, **details.facts)
        problem.details = details
        return problem

    @property
    def code(self) -> Code:
        return self.details.code
