"""Makes and changes the record of a guest or an account."""

import random
from typing import get_args
from uuid import uuid4

from trailkeep.identity import sql
from trailkeep.identity.sql import User
from trailkeep.storage.transaction import Transaction
from trailkeep_core import limits
from trailkeep_core.content import one_line
from trailkeep_core.problems import Problem
from trailkeep_core.searching import folded
from trailkeep_core.wire import Colour, Language, ServerRole


def new(name: str, role: ServerRole, language: Language) -> User:
    return User(str(uuid4()), checked_name(name), random.choice(get_args(Colour)), role, language)


def add(tx: Transaction, user: User) -> User:
    tx.space.require_room(0, essential=user.role != "guest")
    tx.put(sql.ADD_USER, user, folded_name=folded(user.name), stored_bytes=0, created_at=tx.now)
    return user


def locked(tx: Transaction, user_id: str) -> User:
    """As it is now. No other writer changes, merges or deletes it until the commit."""
    tx.lock(sql.LOCK_USER, id=user_id)
    user = tx.row(sql.USER, id=user_id)
    if user is None:
        raise Problem("not_found")
    return user


def store(tx: Transaction, user: User) -> User:
    """It has to come from ``locked``."""
    tx.put(sql.SET_USER, user, folded_name=folded(user.name))
    tx.changed.add(user.id)
    return user


def checked_name(typed: str) -> str:
    name = one_line(typed)
    if not 1 <= len(name) <= limits.NAME_CHARACTERS:
        raise Problem("name_invalid", limit=limits.NAME_CHARACTERS)
    return name
