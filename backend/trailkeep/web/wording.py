"""Words, numbers and dates for the pages that the server renders."""

from datetime import UTC, datetime

from trailkeep.wording import catalogue
from trailkeep_core.problems import ProblemDetails
from trailkeep_core.wire import Language


class Wording:
    def __init__(self, language: Language) -> None:
        self._messages = catalogue("pages", language)
        self._problems = catalogue("problems", language)

    def __call__(self, key: str, /, **facts: object) -> str:
        """A message with a ``count`` has its singular and its plural on either side of a bar."""
        forms = self._messages[key].split("|")
        return self._filled(forms[0 if facts.get("count") == 1 else -1], facts)

    def __contains__(self, key: str) -> bool:
        return key in self._messages

    def starting(self, *prefixes: str) -> dict[str, str]:
        return {key: message for key, message in self._messages.items() if key.startswith(prefixes)}

    def problem(self, details: ProblemDetails) -> str:
        return self._filled(self._problems[details.code], dict(details.facts))

    def number(self, value: int) -> str:
        return f"{value:,}".replace(",", self._messages["format.thousands"])

    def distance(self, metres: float) -> str:
        if metres < 995:
            return f"{round(metres, -1):.0f}\u00a0m"
        return f"{metres / 1000:.1f}\u00a0km".replace(".0", "").replace(".", self._messages["format.decimal"])

    def duration(self, seconds: float) -> str:
        minutes, rest = divmod(max(1, round(seconds)), 60)
        return self("format.duration", time=f"{minutes}:{rest:02}")

    def date(self, at: float) -> str:
        return datetime.fromtimestamp(at, UTC).strftime(self._messages["format.date"])

    def time(self, at: float) -> str:
        """In UTC, since only a script could learn the reader's zone."""
        return f"{self.date(at)}, {datetime.fromtimestamp(at, UTC):%H:%M} UTC"

    def _filled(self, sentence: str, facts: dict[str, object]) -> str:
        numbers = {name: self.number(fact) for name, fact in facts.items() if isinstance(fact, int)}
        return sentence.format_map(facts | numbers)
