from contextlib import suppress

from trailkeep.web.call import Call
from trailkeep_core.problems import Problem


def page_number(visit: Call) -> int:
    with suppress(Problem):  # A refusal here would tell a stranger more than 404 does.
        return visit.number("page", visit.query("page")) or 1
    return 1
