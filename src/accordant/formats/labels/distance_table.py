"""A user's own distances: a square table with the labels in its first row and column."""

from pathlib import Path

from accordant.formats.labels.numbers import number_in
from accordant.formats.tables.grid import read_grid
from accordant.formats.tables.identifiers import as_text
from accordant.model.spelling import spelling_key
from accordant.problems import refusal

_SHAPE = "Give a square table with the labels in its first row and its first column"


def read_distances(path: Path, encoding: str) -> dict[tuple[str, str], float]:
    """A pair that is left empty has the distance of its mirror image."""
    grid = read_grid(path, encoding)
    rows = [(number, cells) for number, cells in grid.filled_rows() if sum(map(bool, cells)) > 1]
    if len(rows) < 2 or any(not cells[0] for _, cells in rows[1:]):
        raise refusal("this is no table of distances", _SHAPE, path)
    labels = [as_text(cells[0]) for _, cells in rows[1:]]
    by_key = {spelling_key(label): label for label in labels} | {label: label for label in labels}
    named = {at: by_key.get(as_text(cell)) or by_key.get(spelling_key(cell)) for at, cell in enumerate(rows[0][1])}
    header = {at: label for at, label in named.items() if at and label}
    distances = {}
    for number, cells in rows[1:]:
        for at, label in header.items():
            distance = number_in(cells[at])
            if cells[at] and (distance is None or (as_text(cells[0]), label) in distances):
                message = f"{cells[at]} is no number, or a second distance from {cells[0]} to {label}"
                raise refusal(message, _SHAPE, path, grid.place(number))
            if distance is not None:
                distances[as_text(cells[0]), label] = float(distance)
    return {(second, first): distance for (first, second), distance in distances.items()} | distances
