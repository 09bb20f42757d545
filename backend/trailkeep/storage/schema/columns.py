"""What all tables are made of."""

from typing import Any

from sqlalchemy import (
    Column,
    ForeignKey,
    MetaData,
    Text,
)
from sqlalchemy.types import TypeEngine

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def column(name: str, kind: type[TypeEngine[Any]] = Text, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, autoincrement=False, **options)


def link(name: str, target: str, **options: Any) -> Column[Any]:
    """Goes when its target goes."""
    return Column(name, Text, ForeignKey(target, ondelete="CASCADE"), nullable=False, **options)


def optional(name: str, kind: type[TypeEngine[Any]] = Text, **options: Any) -> Column[Any]:
    return Column(name, kind, **options)


def loose(name: str, target: str) -> Column[Any]:
    """Is cleared when its target goes."""
    return Column(name, Text, ForeignKey(target, ondelete="SET NULL"), index=True)
