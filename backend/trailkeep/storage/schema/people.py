"""Guests, accounts, and how they sign in and belong together."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Table,
    Text,
)

from trailkeep.storage.schema.columns import column, link, loose, metadata, optional

organisations = Table(
    "organisations",
    metadata,
    column("id", primary_key=True),
    column("name"),
    column("created_at", Double),
)

# A guest has the role "guest" and no mail address.
users = Table(
    "users",
    metadata,
    column("id", primary_key=True),
    column("name"),
    column("folded_name"),
    column("colour"),
    column("role", index=True),
    optional("email", unique=True),
    column("language"),
    loose("organisation_id", "organisations.id"),
    column("active", Boolean),
    optional("password_hash"),
    optional("recovery_hash", unique=True),
    column("stored_bytes", BigInteger),
    column("created_at", Double),
)

# Who a guest has become. Versions and stamps go on naming the guest.
merges = Table(
    "merges",
    metadata,
    column("guest_id", primary_key=True),
    link("user_id", "users.id", index=True),
)

sessions = Table(
    "sessions",
    metadata,
    column("secret_hash", primary_key=True),
    link("user_id", "users.id", index=True),
    column("user_agent"),
    column("created_at", Double),
    column("used_at", Double),
)

# What a link in a mail, or one that the command line prints, stands for.
tickets = Table(
    "tickets",
    metadata,
    column("id", primary_key=True),
    column("token_hash", unique=True),
    column("purpose"),
    column("email", index=True),
    column("return_to"),
    Column("resource_id", Text, ForeignKey("resources.id", ondelete="CASCADE"), index=True),
    optional("role"),
    column("wrong_codes", BigInteger),
    column("created_at", Double),
    column("ends_at", Double),
    optional("used_at", Double),
)

invitation_codes = Table(
    "invitation_codes",
    metadata,
    column("id", primary_key=True),
    column("code_hash", unique=True),
    column("note"),
    loose("organisation_id", "organisations.id"),
    column("uses_left", BigInteger),
    column("created_at", Double),
    column("ends_at", Double),
)

teams = Table(
    "teams",
    metadata,
    column("id", primary_key=True),
    column("name"),
    Column("organisation_id", Text, ForeignKey("organisations.id"), index=True),
    column("created_at", Double),
)

memberships = Table(
    "memberships",
    metadata,
    link("team_id", "teams.id", primary_key=True),
    link("user_id", "users.id", primary_key=True, index=True),
    column("admin", Boolean),
    column("joined_at", Double),
)
