"""Whether a route has the files that a save names."""

from trailkeep.access.rules import Access
from trailkeep.allowances import quota
from trailkeep.routes import sql
from trailkeep.storage.expressions import packed
from trailkeep.storage.transaction import Transaction
from trailkeep_core.content import StationContent
from trailkeep_core.media import MediaKind, check_picked
from trailkeep_core.problems import Code, Problem

_WRONG_KIND: dict[MediaKind, Code] = {"photo": "not_a_photo", "recording": "not_a_recording"}


def missing(
    tx: Transaction, access: Access, before: StationContent, contents: list[StationContent]
) -> dict[str, int]:
    """Each file that the route lacks, with the number of its bytes that this user has already uploaded.

    If there is none, the save goes ahead, and its files are marked to be kept for good.
    """
    lacking, added = {}, sorted(set().union(*map(_named, contents)) - _named(before))
    for sha256, kind in added:
        file = {"route_id": access.resource_id, "sha256": sha256}
        if stored_kind := tx.value(sql.FILE_KIND, **file):
            if stored_kind != kind:
                raise Problem(_WRONG_KIND[kind], sha256=sha256)
        elif upload := tx.value(sql.UPLOAD_ID, user_id=access.user_id, **file):
            lacking[sha256] = tx.space.received(upload)
        elif not _take_back(tx, access, sha256, kind):
            lacking[sha256] = 0
    if added and not lacking:
        tx.run(sql.NAME_FILES, route_id=access.resource_id, hashes=packed(sha256 for sha256, _ in added))
    return lacking


def without_erased(
    tx: Transaction,
    route_id: str,
    before: StationContent,
    content: StationContent,
    set_aside: list[StationContent],
) -> list[StationContent]:
    """Refuses content that names an erased file. What is set aside just loses it."""
    if not set_aside and _named(content) <= _named(before):
        return []
    erased = set(tx.values(sql.ERASED_FILES, route_id=route_id))
    if named := erased.intersection(content.files()):
        raise Problem("file_erased", sha256=min(named))
    return [entry.without_files(erased) for entry in set_aside]


def _take_back(tx: Transaction, access: Access, sha256: str, kind: MediaKind) -> bool:
    """A restore leaves newer files on the disk, and a device that only saw one has no bytes to send."""
    found = tx.space.left_over(access.resource_id, sha256)
    if found is None:
        return False
    length, head = found
    try:
        check_picked(kind, length, head)
    except Problem:
        return False
    quota.charge(tx, access.owner_id, quota.for_file(length))
    tx.run(
        sql.ADD_FILE, route_id=access.resource_id, sha256=sha256, kind=kind, length=length, created_at=tx.now
    )
    return True


def _named(content: StationContent) -> set[tuple[str, MediaKind]]:
    named: set[tuple[str, MediaKind]] = {(photo.sha256, "photo") for photo in content.photos}
    return named | {(recording.sha256, "recording") for recording in content.all_recordings()}
