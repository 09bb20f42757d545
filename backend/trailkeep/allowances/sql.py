from sqlalchemy import bindparam, delete, func, insert, select, update

from trailkeep.storage.schema import attempts, users
from trailkeep.storage.statements import Scalar, Statement, matching

_recent = attempts.c.at > bindparam("since")
_stored = users.c.stored_bytes + bindparam("length")
_add_bytes = update(users).where(matching(users, "id")).values(stored_bytes=_stored)

ADD_ATTEMPT = Statement(insert(attempts))
NTH_LATEST_ATTEMPT = Scalar(
    float,
    select(attempts.c.at)
    .where(matching(attempts, "rate", "subject"), _recent)
    .order_by(attempts.c.at.desc())
    .limit(1)
    .offset(bindparam("skip")),
)
COUNT_ATTEMPTS = Scalar(int, select(func.count()).where(matching(attempts, "rate"), _recent))
DROP_SUBJECTS_ATTEMPTS = Statement(delete(attempts).where(matching(attempts, "rate", "subject")))
DROP_ATTEMPTS = Statement(delete(attempts).where(attempts.c.at <= bindparam("before")))

ADD_BYTES = Statement(_add_bytes)
ADD_BYTES_WITHIN_QUOTA = Statement(_add_bytes.where(_stored <= bindparam("quota")))
