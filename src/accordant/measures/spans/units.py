"""All coders' spans as columns, for the measures that need the whole corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from accordant.model.spans import SpanDocument
from accordant.model.spelling import alike, usual_spellings
from accordant.problems import refusal
from accordant.stats.arrays import Codes, Floats, Mask
from accordant.stats.scorer import Selection


class Kept(NamedTuple):
    """One coder's spans in one document, less those of no length."""

    length: int | None  # of the text
    labels: Sequence[str]
    rows: Floats  # start, end, the label's place in `labels`, and 1 if it overlaps no earlier span with its label


def kept_of(document: SpanDocument) -> Kept:
    labels: dict[str, int] = {}
    reached: dict[str, float] = {}
    rows: list[float] = []
    for start, end, label, _ in sorted(document.spans, key=lambda span: (span.start, -span.end)):
        if end > start:
            if is_free := start >= reached.get(label, 0):
                reached[label] = end
            rows += (start, end, labels.setdefault(label, len(labels)), is_free)
    return Kept(
        None if document.text is None else len(document.text), list(labels), np.array(rows, float).reshape(-1, 4)
    )


@dataclass(frozen=True)
class Units:
    document: Codes
    coder: Codes
    label: Codes
    start: Floats
    end: Floats
    is_free: Mask
    labels: Sequence[str]
    did: tuple[Codes, Codes]  # a document and a coder for each version, also those without spans
    lengths: Floats  # by document
    has_text: Mask

    def take(self, rows: Codes | Mask) -> "Units":
        return replace(
            self,
            **{name: getattr(self, name)[rows] for name in ("document", "coder", "label", "start", "end", "is_free")},
        )

    def misspellings(self) -> dict[str, str]:
        """The usual spelling of each label that has several, unless two coders each use two and so mean two labels."""
        code = {label: at for at, label in enumerate(self.labels)}

        def is_meant(group: list[str]) -> bool:
            users = np.concatenate([np.unique(self.coder[self.label == code[label]]) for label in group])
            return bool(np.count_nonzero(np.bincount(users) > 1) > 1)

        uses = dict(zip(self.labels, np.bincount(self.label).tolist(), strict=True))
        return usual_spellings([group for group in alike(self.labels) if not is_meant(group)], uses)

    def selected(self, selection: Selection, every_coder: bool) -> tuple["Units", Codes]:
        """The selected coders' spans in the documents that all, or two, of them did; and how many did each."""
        coders = selection.members
        present = np.bincount(self.did[0][np.isin(self.did[1], coders)], minlength=len(self.lengths))
        present[present < (len(coders) if every_coder else 2)] = 0
        if selection.units is not None:
            present[~selection.units] = 0
        return self.take(np.isin(self.coder, coders) & (present > 0)[self.document]), present


def units_of(kept: Sequence[tuple[int, int, Kept]], documents: int, length: float | None) -> Units:
    """A document without a text is `length` long, or ends with its last span."""
    labels = sorted({label for _, _, each in kept for label in each.labels})
    code = {label: at for at, label in enumerate(labels)}
    did = np.array([entry[:2] for entry in kept], np.intp).reshape(-1, 2)
    sizes, kinds = [len(each.rows) for _, _, each in kept], np.array([len(each.labels) for _, _, each in kept], np.intp)
    start, end, own, is_free = np.concatenate([np.zeros((0, 4)), *(each.rows for _, _, each in kept)]).T
    codes = np.array([code[label] for _, _, each in kept for label in each.labels], np.intp)
    document, coder = np.repeat(did, sizes, axis=0).T
    lengths, has_text = np.zeros(documents), np.zeros(documents, bool)
    np.maximum.at(lengths, document, end)
    if length is not None and lengths.max(initial=0) > length:
        raise refusal(
            f"a span ends at {lengths.max():g}, beyond --length {length:g}", "Give the length of the whole text"
        )
    lengths[:] = lengths if length is None else length
    for at, _, each in kept:
        if each.length is not None:
            lengths[at], has_text[at] = each.length, True
    label = codes[np.repeat(np.cumsum(kinds) - kinds, sizes) + own.astype(np.intp)]
    return Units(document, coder, label, start, end, is_free > 0, labels, (did[:, 0], did[:, 1]), lengths, has_text)
