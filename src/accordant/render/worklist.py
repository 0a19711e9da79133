"""Every disagreement as a row for the adjudicator, and the labels that the decisions settle."""

from collections.abc import Iterator, Sequence

from accordant.render.sheets import Sheet
from accordant.result.agreement import Agreement
from accordant.result.disagreements import Decision

_MOST_CODER_COLUMNS = 30
_BEFORE = {"id": 18, "document": 22, "group": 24, "place": 18, "kind": 12, "text": 70}
_AFTER = {"decision": 24, "cause": 20, "guideline": 24}


def worklist_sheet(result: Agreement) -> Sheet:
    coders = [*result.coders, *([result.reference_name or ""] if len(result.coders) == 1 else [])]
    in_columns = len(coders) <= _MOST_CODER_COLUMNS
    answers = (
        [f"coder {name}" if name.lower() in _BEFORE | _AFTER else name for name in coders]
        if in_columns
        else ["answers"]
    )
    entries = {} if result.adjudication is None else result.adjudication.entries

    def rows() -> Iterator[Sequence[str]]:
        for dispute in result.evidence.disputes(False):
            for row in dispute.disagreements:
                given = (
                    [row.answers.get(coder, "") for coder in coders]
                    if in_columns
                    else ["; ".join(f"{coder}: {answer}" for coder, answer in row.answers.items())]
                )
                key = row.id
                yield [
                    key,
                    row.document,
                    row.group,
                    row.place,
                    row.kind,
                    row.text,
                    *given,
                    *entries.get(key, _EMPTY),
                ]

    widths = [*_BEFORE.values(), *[28] * len(answers), *_AFTER.values()]
    return Sheet("Worklist", [*_BEFORE, *answers, *_AFTER], rows(), widths, result.signature)


_EMPTY = Decision()
