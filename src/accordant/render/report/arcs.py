"""One coder's dependencies above a sentence, and the other's below it."""

from collections.abc import Sequence
from itertools import accumulate

from markupsafe import Markup

from accordant.render.layout import width_of
from accordant.render.report.markup import SIGNS, svg, svg_text
from accordant.result.drawings import Arc, ArcDrawing

MOST_WORDS = 400
_CELL, _STOREY, _MARGIN = 7.4, 17, 34


def arcs_svg(drawing: ArcDrawing) -> Markup | None:
    if len(drawing.words) > MOST_WORDS:
        return None
    widths = [max(width_of(word) * _CELL + 14, 46) for word in drawing.words]
    for arc in (arc for arcs in drawing.arcs.values() for arc in arcs):
        widths[arc.dependent] = max(widths[arc.dependent], width_of(SIGNS[arc.status] + arc.label) * 6.2 + 12)
    edges = list(accumulate(widths, initial=10.0))
    middles = [edge + width / 2 for edge, width in zip(edges, widths, strict=False)]
    (first, above), (second, below) = drawing.arcs.items()
    storeys = _storeys(above, len(widths)), _storeys(below, len(widths))
    line = max(storeys[0], default=0) * _STOREY + _MARGIN + 14
    height = line + max(storeys[1], default=0) * _STOREY + _MARGIN + 14
    parts = [svg_text(4, 14, first, "coder"), svg_text(4, height - 4, second, "coder")]
    parts += [svg_text(x, line + 4, word, "leaf middle") for x, word in zip(middles, drawing.words, strict=True)]
    for arcs, levels, direction in ((above, storeys[0], -1), (below, storeys[1], 1)):
        for arc, storey in zip(arcs, levels, strict=True):
            parts.append(_arc(arc, middles, line + direction * 11, direction, storey))
    return Markup(svg(edges[-1] + 10, height, f"The dependencies of {first} and {second}", parts))


def _storeys(arcs: Sequence[Arc], words: int) -> list[int]:
    """Each arc lies one above the highest that it spans, and a root's above them all."""
    highest, storeys = [0] * words, [0] * len(arcs)
    ends = [(0, words) if arc.head is None else sorted((arc.head, arc.dependent)) for arc in arcs]
    for at in sorted(range(len(arcs)), key=lambda at: ends[at][1] - ends[at][0]):
        start, end = ends[at]
        storeys[at] = 1 + max(highest[start:end], default=0)
        if arcs[at].head is not None:
            highest[start:end] = [storeys[at]] * (end - start)
    return storeys


def _arc(arc: Arc, middles: Sequence[float], base: float, direction: int, storey: int) -> str:
    x, top = middles[arc.dependent], base + direction * storey * _STOREY
    if arc.head is None:
        path, label_x = f"M{x:.0f} {top:.0f}", x
    else:
        head = middles[arc.head] + (6 if arc.head < arc.dependent else -6)
        path, label_x = f"M{head:.0f} {base:.0f}V{top:.0f}H{x:.0f}", (head + x) / 2
    arrow = f"V{base:.0f}m-3 {direction * 5}l3 {-direction * 5}l3 {direction * 5}"
    label = svg_text(
        label_x, top + (-3 if direction < 0 else 11), SIGNS[arc.status] + arc.label, f"label middle {arc.status}"
    )
    return f'<path class="{arc.status}" d="{path}{arrow}"/>{label}'
