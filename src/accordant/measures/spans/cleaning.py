"""Make coders' versions of a document comparable."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from accordant.model.spans import Fragment, Span, SpanDocument, span_of
from accordant.problems import refusal


def cleaned(document: SpanDocument, trim: bool) -> SpanDocument:
    """Each span once and in order, with `trim` less the whitespace at its edges."""
    spans, quotes = document.spans, dict(document.quotes)

    def trimmed(fragment: Fragment) -> Fragment:
        quote = document.quote(fragment) or ""
        if len(bare := quote.strip()) in (0, len(quote)):
            return fragment
        start = fragment[0] + len(quote) - len(quote.lstrip())
        quotes[start, start + len(bare)] = bare
        return start, start + len(bare)

    if trim and (document.text or document.quotes):
        spans = [
            span_of(list(map(trimmed, span.fragments)), span.label)
            if span.fragments
            else Span(*trimmed(span[:2]), span.label)
            for span in spans
        ]
    return replace(document, spans=sorted(set(spans)), quotes=quotes)


def on_one_text(versions: Sequence[SpanDocument]) -> list[SpanDocument]:
    """Texts may differ in whitespace, as when coders tokenised differently; offsets then move to the longest."""
    texts = {version.text for version in versions if version.text is not None}
    if not texts:
        return list(versions)
    text = max(texts, key=lambda each: (len(each), each))
    return [version if version.text == text else _moved(version, text) for version in versions]


def _moved(version: SpanDocument, text: str) -> SpanDocument:
    if version.text is None:
        checked = SpanDocument(text, version.origin)
        for span in version.spans:
            checked.add(span.extent, span.label, "")
        wrong = [quote for (start, end), quote in version.quotes.items() if text[start:end].split() != quote.split()]
        if checked.problems or wrong:
            raise refusal("one coder's spans do not fit the other's text", "Check that both annotated the same text")
        return checked
    own, shared = (
        [at for at, character in enumerate(each) if not character.isspace()] for each in (version.text, text)
    )
    if "".join(version.text.split()) != "".join(text.split()):
        at = next(
            (a for a, b in zip(own, shared, strict=False) if version.text[a] != text[b]),
            min(len(version.text), len(text)),
        )
        raise refusal(
            f'the texts differ from character {at:,}, "{version.text[at : at + 30]}"',
            "Check that all coders annotated the same text under this name",
        )
    shared.append(len(text))

    def moved(fragment: Fragment) -> Fragment:
        first, last = (bisect_left(own, offset) for offset in fragment)
        return shared[first], shared[last - 1] + 1 if last > first else shared[first]

    return replace(
        version, text=text, spans=sorted({span_of(list(map(moved, span.extent)), span.label) for span in version.spans})
    )
