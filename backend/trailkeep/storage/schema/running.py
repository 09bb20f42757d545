"""The server as a whole."""

from sqlalchemy import (
    BigInteger,
    Double,
    Index,
    Table,
)

from trailkeep.storage.schema.columns import column, metadata

# One row. Versions can be compared only within an epoch.
server = Table("server", metadata, column("epoch", primary_key=True))

# One row: what the admins have decided.
policy = Table("policy", metadata, column("content"))

attempts = Table(
    "attempts",
    metadata,
    column("rate"),
    column("subject"),
    column("at", Double, index=True),
    Index(None, "rate", "subject", "at"),
)

jobs = Table(
    "jobs",
    metadata,
    column("id", primary_key=True),
    column("content"),
    column("attempts", BigInteger),
    column("last_error"),
    column("due_at", Double, index=True),
    column("ends_at", Double),
)

# What staff did. It names people and things in words, since they may be gone.
audit_log = Table(
    "audit_log",
    metadata,
    column("id", primary_key=True),
    column("actor"),
    column("action"),
    column("content"),
    column("at", Double, index=True),
)
