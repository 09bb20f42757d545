"""Reads rendered pages as a person would."""

import re
from html import unescape

from tests.unit.server.harness import Browser


def words(answer, status: int = 200) -> str:
    assert (answer.status_code, answer.headers["content-type"]) == (status, "text/html; charset=utf-8"), (
        answer.text
    )
    return " ".join(unescape(re.sub("(?s)<style>.*?</style>|<[^>]*>", " ", answer.text)).split())


def done(answer) -> str:
    """Where a form that went through leads."""
    assert answer.status_code == 303, answer.text
    return answer.headers["location"].partition("?")[0]


def hidden_fields(answer) -> dict[str, str]:
    found = re.findall(r'<input type="hidden" name="([^"]*)" value="([^"]*)">', answer.text)
    return {unescape(name): unescape(value) for name, value in found}


def losses(answer) -> dict[str, int]:
    return {
        kind: int(count) for kind, count in re.findall(r'data-loss="(\w+)" data-count="(\d+)"', answer.text)
    }


async def confirmed(admin: Browser, path: str, **form: str) -> dict[str, int]:
    """Sends a form, agrees to the question, and gives what the question said would go."""
    question = await admin.post(path, data=form)
    words(question)
    done(await admin.post(path, data=hidden_fields(question)))
    return losses(question)
