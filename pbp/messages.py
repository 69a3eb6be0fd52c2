"""What pbp tells the GM: written in English where it arises, translated where it is shown."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias

Language: TypeAlias = Literal["en", "ru"]
LANGUAGES: tuple[Language, ...] = ("en", "ru")
CATALOGUES = Path(__file__).parent / "locale"


class Message:
    """A sentence with `{named}` gaps. Values are never read as a template, so users' words stay text."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def text(self, language: Language = "en") -> str:
        values = {
            name: value.text(language) if isinstance(value, Message) else value for name, value in self.values.items()
        }
        return translate(self.template, language).format(**values)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"Message({self.text()!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.template, self.values) == (other.template, other.values)

    def __hash__(self) -> int:
        return hash(self.template)


def translate(english: str, language: Language) -> str:
    return english if language == "en" else catalogue(language).get(english, english)


@cache
def catalogue(language: Language) -> Mapping[str, str]:
    # Babel is slow to import, and English needs no catalogue.
    from babel.messages.pofile import read_po

    found: dict[str, str] = {}
    for path in sorted((CATALOGUES / language).glob("*.po")):
        with path.open("rb") as file:
            found |= {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id and entry.string}
    return found
