"""Running text with its boundaries, and with disputed spans or discriminants under their words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from accordant.render.report.markup import SIGNS, escaped
from accordant.result.drawings import Mark, Status, TextDrawing

_CONTEXT = 160  # characters that are kept on each side of a difference


class _Shown(NamedTuple):
    start: int
    end: int
    coders: str  # empty where all agree
    label: str
    status: Status


def marked_text(drawing: TextDrawing) -> Markup:
    users: defaultdict[Mark, list[str]] = defaultdict(list)
    for coder, marks in drawing.marks.items():
        for mark in marks:
            users[mark].append(coder)
    shown = [
        _Shown(mark.start, mark.end, "" if mark.status == "same" else ", ".join(coders), mark.label, mark.status)
        for mark, coders in users.items()
    ]
    shown.sort(key=lambda mark: (mark.start, -mark.end, mark.coders))
    text, parts, done, agreed = drawing.text, [], 0, []
    for cluster in _clusters(shown):
        if all(mark.status == "same" for mark in cluster):
            agreed += cluster[:1]
            continue
        parts += [_between(text, done, cluster[0].start, agreed), _disputed(text, cluster)]
        done, agreed = max(mark.end for mark in cluster), []
    parts.append(_between(text, done, len(text), agreed))
    return Markup(f'<div class="marked" dir="auto">{"".join(parts)}</div>')


def _clusters(marks: Sequence[_Shown]) -> Iterator[list[_Shown]]:
    cluster: list[_Shown] = []
    end = 0
    for mark in marks:
        if cluster and mark.start >= end:
            yield cluster
            cluster = []
        cluster.append(mark)
        end = max(end, mark.end)
    if cluster:
        yield cluster


def _between(text: str, start: int, end: int, agreed: Sequence[_Shown]) -> str:
    if end - start > 3 * _CONTEXT:
        ends = _agreed(text, start, start + _CONTEXT, agreed), _agreed(text, end - _CONTEXT, end, agreed)
        return '<span class="muted"> […] </span>'.join(ends)
    return _agreed(text, start, end, agreed)


def _agreed(text: str, start: int, end: int, marks: Sequence[_Shown]) -> str:
    parts = []
    for mark in marks:
        if start <= mark.start and mark.end <= end:
            inside = escaped(text[mark.start : mark.end])
            parts.append(escaped(text[start : mark.start]))
            parts.append(f"<u>{inside}</u><sub>{escaped(mark.label)}</sub>" if inside else '<i class="cut"></i>')
            start = mark.end
    return "".join([*parts, escaped(text[start:end])])


def _caption(mark: _Shown) -> str:
    return escaped(SIGNS[mark.status] + ": ".join(filter(None, (mark.coders, mark.label))))


def _disputed(text: str, cluster: Sequence[_Shown]) -> str:
    cuts = sorted({edge for mark in cluster for edge in (mark.start, mark.end)})
    if len(cuts) == 1:
        return "".join(f'<b class="cut {mark.status}">{_caption(mark)}</b>' for mark in cluster)
    column = {cut: at for at, cut in enumerate(cuts, 1)}
    words = [f'<span style="grid-area:1/{column[a]}">{escaped(text[a:b])}</span>' for a, b in pairwise(cuts)]
    lanes = [
        f'<span class="lane {mark.status}" style="grid-column:{column[mark.start]}/{column[mark.end]}">'
        f"{_caption(mark)}</span>"
        for mark in sorted(cluster, key=lambda mark: (mark.end - mark.start, mark.start, mark.coders))
    ]
    return f'<span class="cluster">{"".join(words + lanes)}</span>'
