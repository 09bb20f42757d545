"""What a mail says. It is plain text, so users' words stay words."""

from email.charset import QP, Charset
from email.message import Message
from email.utils import formataddr, formatdate, make_msgid

from trailkeep.identity import tokens
from trailkeep.jobs.queue import Task
from trailkeep.storage.transaction import Space
from trailkeep.wording import catalogue
from trailkeep_core.content import one_line
from trailkeep_core.wire import Language

_UTF8 = Charset("utf-8")
_UTF8.body_encoding = QP


class Letter(Task, frozen=True, kw_only=True):
    to: str
    language: Language
    template: str  # Its subject and text are in the mail catalogue.
    origin: str
    facts: dict[str, str]
    ticket_id: str | None = None  # Gives the facts "link" and "code", which must not be stored.


def sign_in_url(space: Space, origin: str, ticket_id: str) -> str:
    return f"{origin}/#/sign-in/{tokens.token_for(space, ticket_id)}"


def compose(letter: Letter, space: Space, server: str, sender: str) -> Message:
    facts = letter.facts | {"server": server}
    if letter.ticket_id:
        facts["link"] = sign_in_url(space, letter.origin, letter.ticket_id)
        facts["code"] = tokens.digits_for(space, letter.ticket_id)
    words = catalogue("mail", letter.language)
    # Not EmailMessage, which drops spaces and a name's quotation marks when it folds a long header.
    message = Message()
    message["From"] = formataddr((_for_header(server), sender))
    message["To"] = letter.to
    message["Subject"] = _for_header(words[f"{letter.template}.subject"].format_map(facts))
    message["Date"] = formatdate()
    message["Message-ID"] = make_msgid(domain=sender.partition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    message["Content-Language"] = letter.language
    message.set_payload(words[f"{letter.template}.text"].format_map(facts) + "\n", _UTF8)
    return message


def _for_header(text: str) -> str:
    """A mail program would decode what looks like an encoded word, and that can hold a line break."""
    return one_line(text).replace("=?", "= ?")
