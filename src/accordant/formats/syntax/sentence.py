"""A sentence as it stands in its file."""

from typing import NamedTuple

from accordant.problems import InputError, refusal


class Source(NamedTuple):
    text: str
    file: str
    line: int
    is_bracketed: bool
    sent_id: str | None = None
    may_have_words: bool = True

    @property
    def origin(self) -> str:
        return f"{self.file}, line {self.line}"

    def refusal(self, message: str, remedy: str, lines_down: int = 0) -> InputError:
        return refusal(message, remedy, self.file, f"line {self.line + lines_down}")
