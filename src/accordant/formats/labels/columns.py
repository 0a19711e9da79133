"""The usual names of columns, as `name_key` spells them."""

import re
from collections.abc import Sequence

from accordant.formats.labels.answers import TEXT, Layout
from accordant.formats.tables.table import UNNAMED, Table, name_key


def _with_ids(names: str) -> set[str]:
    return {name + ending for name in names.split() for ending in ("", "id", "name", "s", "no", "nr", "number")}


CODER = _with_ids("coder annotator rater worker judge observer labeler labeller user reviewer") | {"completedby"}
LABEL = set(
    "label labels category categories class rating score annotation answer tag tags code value judgment judgement "
    "response choice cats".split()
)
TEXTS = set(
    "text sentence utterance tweet content review question prompt passage document doc token word phrase segment "
    "message headline title premise hypothesis context input output".split()
)
# Most telling first. A table may have both an item and a row number.
ITEM_TIERS = (
    _with_ids("item unit subject hit task instance example sample stimulus target") | {"inputhash"},
    _with_ids("sentence sent document doc text utterance tweet segment token question case patient file image") - TEXTS,
    {"id", "uid", "uuid", "key", "index", "idx", "no", "nr", "number", "row", "#", "unnamed:0"},
)
ITEM_NAMES = set().union(*ITEM_TIERS)
USUAL = CODER | LABEL | TEXTS | ITEM_NAMES

# Words in the name of a wide table's column that is probably not one more independent coder.
_NO_CODER = set(
    "gold final majority note notes comment comments remark remarks adjudicated adjudication consensus reference "
    "truth resolved decision mean average avg median total sum agree agreed agreement match diff confidence round "
    "batch year length time duration date timestamp genre split model prediction predicted".split()
)


def is_no_coder(name: str) -> bool:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    return name_key(name) in LABEL | CODER | ITEM_NAMES or not _NO_CODER.isdisjoint(map(str.lower, words))


def is_unnamed(name: str) -> bool:
    return name.startswith(UNNAMED[:-3])


def item_columns(table: Table, layout: Layout, free: Sequence[str]) -> list[str]:
    """The columns that name the items, among those that are `free`, if the user or their names say so."""
    if layout.item:
        return [table.find(name, "--item") for name in layout.item]
    for tier in ITEM_TIERS:
        found = [name for name in table.named(tier) if name in free]
        if len(found) > 1:
            remedy = "Name it with --item, given once for each column if together they do"
            raise table.refusal(f"the item could be in any of the columns {', '.join(found)}", remedy)
        if found:
            return found
    return []


def detail_columns(table: Table, layout: Layout, texts: Sequence[str]) -> dict[str, str]:
    """The column for the items' text, and for each field of `--by` that the table has."""
    fields = {field: found[0] for field in layout.fields if (found := table.named([name_key(field)]))}
    return fields | ({TEXT: texts[0]} if texts else {})
