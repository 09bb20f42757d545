"""What a mail says. It is plain text, so users' words stay words."""

from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid

from trailkeep.identity import tokens
from trailkeep.jobs.queue import Task
from trailkeep.storage.transaction import Space
from trailkeep.wording import catalogue
from trailkeep_core.wire import Language


class Letter(Task, frozen=True, kw_only=True):
    to: str
    language: Language
    template: str  # Its subject and text are in the mail catalogue.
    origin: str
    facts: dict[str, str]
    ticket_id: str | None = None  # Gives the facts "link" and "code", which must not be stored.


def sign_in_url(space: Space, origin: str, ticket_id: str) -> str:
    return f"{origin}/#/sign-in/{tokens.token_for(space, ticket_id)}"


def compose(letter: Letter, space: Space, server: str, sender: str) -> EmailMessage:
    facts = letter.facts | {"server": server}
    if letter.ticket_id:
        facts["link"] = sign_in_url(space, letter.origin, letter.ticket_id)
        facts["code"] = tokens.digits_for(space, letter.ticket_id)
    words = catalogue("mail", letter.language)
    message = EmailMessage(SMTP)
    message["From"] = Address(server, addr_spec=sender)
    message["To"] = letter.to
    # The parser would decode what looks like an encoded word, and that can hold a line break.
    message["Subject"] = words[f"{letter.template}.subject"].format_map(facts).replace("=?", "= ?")
    message["Date"] = formatdate()
    message["Message-ID"] = make_msgid(domain=sender.partition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(words[f"{letter.template}.text"].format_map(facts))
    message["Content-Language"] = letter.language
    return message
