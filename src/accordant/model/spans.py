"""The spans that one coder marked in one document."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from accordant.problems import Problem

LARGEST_OFFSET = 10**12
Fragment = tuple[Any, Any]  # start and end: code points, or seconds in a recording
Place = str | Callable[[], str]  # a function where finding the line takes time


class Span(NamedTuple):
    start: Any
    end: Any
    label: str
    fragments: tuple[Fragment, ...] = ()  # only if it is discontinuous

    @property
    def extent(self) -> tuple[Fragment, ...]:
        return self.fragments or ((self.start, self.end),)


def span_of(fragments: Sequence[Fragment], label: str) -> Span:
    joined: list[Fragment] = []
    for start, end in sorted(fragments):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return Span(joined[0][0], joined[-1][1], label, tuple(joined) if len(joined) > 1 else ())


@dataclass(slots=True)
class SpanDocument:
    """A reader fills it through `add`. A span that cannot be is kept as a problem, so that all can be listed."""

    text: str | None = None
    origin: str = ""
    spans: list[Span] = field(default_factory=list)
    quotes: dict[Fragment, str] = field(default_factory=dict)  # without the text, what is known of it
    problems: list[Problem] = field(default_factory=list)

    def add(self, fragments: Sequence[Fragment], label: str, place: Place) -> None:
        for start, end in fragments:
            if fault := self._fault(start, end):
                self.refuse(f"the span {start}-{end} {fault}", "Mend its offsets, or export the file again", place)
                return
        if not label:
            self.refuse("a span has no label", "Give it one", place)
        else:
            self.spans.append(span_of(fragments, label) if len(fragments) > 1 else Span(*fragments[0], label))

    def _fault(self, start: Any, end: Any) -> str | None:
        if (
            type(start) not in (int, float)
            or type(end) not in (int, float)
            or not (start >= 0 and 0 <= end <= LARGEST_OFFSET)
        ):
            return f"has an offset that is no number from 0 to {LARGEST_OFFSET:,}"
        if end < start:
            return "ends before it starts"
        if self.text is not None and (end > len(self.text) or float in (type(start), type(end))):
            return f"lies outside the text, which has {len(self.text):,} characters"
        return None

    def refuse(self, message: str, remedy: str, place: Place) -> None:
        self.problems.append(Problem(message, remedy, self.origin, place if isinstance(place, str) else place()))

    def quote(self, fragment: Fragment) -> str | None:
        return self.quotes.get(fragment) if self.text is None else self.text[fragment[0] : fragment[1]]
