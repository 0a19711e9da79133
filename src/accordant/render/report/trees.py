"""Two coders' trees on either side of the segments or words that they share.

In a discourse tree a nucleus runs straight on and its satellites join it, so that each relation has one row, and
its name stands beside the segment where both coders' can be compared.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from markupsafe import Markup

from accordant.render.layout import width_of
from accordant.render.report.markup import SIGNS, svg, svg_text
from accordant.result.drawings import Branch, TreeDrawing

MOST_LEAVES = 1_000
_LINE, _PADDING, _TOP = 15, 9, 28
_CELL, _LABEL_CELL = 6.7, 6.4  # the width of an average character, with room to spare
_WIDEST_SIDE = 560  # a wider phrase structure names only the nodes that differ
_CELLS_A_LINE, _MOST_LINES, _LONGEST_LABEL = 54, 8, 26


def trees_svg(drawing: TreeDrawing) -> Markup:
    lines = [_wrapped(leaf) for leaf in drawing.leaves]
    tops = list(accumulate((len(each) * _LINE + _PADDING for each in lines), initial=_TOP))
    (first, left), (second, right) = ((coder, _Side(branches, tops)) for coder, branches in drawing.trees.items())
    start = max(left.width, width_of(first) * 8) + 8
    end = start + max(width_of(line) for each in lines for line in each) * _CELL + 42
    parts = [svg_text(start - 6, 16, first, "coder end"), svg_text(end + 6, 16, second, "coder")]
    for at, each in enumerate(lines):
        if at % 2 == 0:
            parts.append(
                f'<rect x="{start:.0f}" y="{tops[at]}" width="{end - start:.0f}" height="{tops[at + 1] - tops[at]}"/>'
            )
        parts.append(svg_text(start + 24, tops[at] + 16, str(at + 1), "number end"))
        parts += [svg_text(start + 32, tops[at] + 16 + _LINE * row, line, "leaf") for row, line in enumerate(each)]
    parts += left.drawn(start - 3, -1) + right.drawn(end + 3, 1)
    width = end + max(right.width, width_of(second) * 8) + 12
    return Markup(svg(width, tops[-1] + 4, f"The trees of {first} and {second}", parts))


def _wrapped(text: str) -> list[str]:
    from rich.cells import chop_cells

    lines = [""]
    for word in text.split():
        for piece in chop_cells(word, _CELLS_A_LINE) if width_of(word) > _CELLS_A_LINE else [word]:
            if width_of(lines[-1]) + width_of(piece) < _CELLS_A_LINE or not lines[-1]:
                lines[-1] = f"{lines[-1]} {piece}".lstrip()
            else:
                lines.append(piece)
    return lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 2], "…", lines[-1]]


class _Side:
    """One coder's tree. Its x runs outward from the leaves."""

    def __init__(self, branches: Sequence[Branch], tops: Sequence[int]) -> None:
        self.branches, self.tops = branches, tops
        self.has_roles = any(branch.role for branch in branches)
        self.children: defaultdict[int | None, list[int]] = defaultdict(list)
        self.head: dict[int, int] = {}
        self.y: list[float] = []
        height: list[int] = []
        for node, branch in enumerate(branches):
            below = sorted(self.children[node], key=lambda child: branches[child].start)
            if not below:
                self.y.append((tops[branch.start] + tops[branch.end]) / 2 + 4)
            elif self.has_roles:
                self.head[node] = next((child for child in below if branches[child].role == "N"), below[0])
                self.y.append(self.y[self.head[node]])
            else:
                self.y.append((self.y[below[0]] + self.y[below[-1]]) / 2)
            height.append(1 + max((height[child] for child in below), default=-1))
            self.children[branch.parent].append(node)
        self.names_agreed = True
        self.x = self._outward(height)
        if not self.has_roles and self.edges[-1] > _WIDEST_SIDE:
            self.names_agreed = False
            self.x = self._outward(height)
        self.width = max(map(self._reach, range(len(branches))), default=0)

    def _label(self, node: int) -> str:
        branch = self.branches[node]
        if not branch.label or (branch.parent is not None and self.head.get(branch.parent) == node):
            return ""
        if branch.status == "same" and not self.names_agreed:
            return ""
        short = branch.label if len(branch.label) <= _LONGEST_LABEL else branch.label[: _LONGEST_LABEL - 1] + "…"
        return SIGNS[branch.status] + short

    def _outward(self, height: Sequence[int]) -> list[float]:
        levels = max(height, default=0) + 1
        room = [max(6.0, min(14.0, 220 / levels))] * levels
        for node, level in enumerate(height):
            at = 0 if self.has_roles else level
            room[at] = max(room[at], width_of(self._label(node)) * _LABEL_CELL + 14)
        self.edges = list(accumulate(room, initial=0.0))
        self.height = height
        return [self.edges[level] for level in height]

    def _reach(self, node: int) -> float:
        parent = self.branches[node].parent
        return self.edges[self.height[node] + 1] if parent is None else self.x[parent]

    def drawn(self, origin: float, direction: int) -> list[str]:
        paths: defaultdict[str, list[str]] = defaultdict(list)
        labels = []
        for node, branch in enumerate(self.branches):
            x, y = origin + direction * self.x[node], self.y[node]
            style = "unmatched" if branch.status == "unmatched" else "same"
            paths[f"{style} {'nucleus' * (branch.role == 'N')}"].append(
                f"M{x:.0f} {y:.0f}H{origin + direction * self._reach(node):.0f}"
            )
            ys = [self.y[child] for child in self.children[node]] or [
                self.tops[branch.start] + 3,
                self.tops[branch.end] - 3,
            ]
            paths[style].append(f"M{x:.0f} {min(ys):.0f}V{max(ys):.0f}")
            if label := self._label(node):
                at = (origin if self.has_roles else x) + direction * 5
                labels.append(svg_text(at, y - 4, label, f"label {branch.status} {'end' * (direction < 0)}"))
        return [f'<path class="{style}" d="{"".join(moves)}"/>' for style, moves in paths.items()] + labels
