"""What became of every sentence of a treebank, and the disputes among those that were scored."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby
from typing import Any

import numpy as np
import polars as pl

from accordant.corpus.coders import Panel
from accordant.corpus.sentences import OTHER, REASONS
from accordant.formats.tsdb.derivations import words_in
from accordant.formats.tsdb.profile import Profile
from accordant.measures.treebank.disputes import sentence_dispute
from accordant.measures.treebank.tallying import Sentence
from accordant.measures.treebank.y_kappa import CHANCE, Choices, average_options
from accordant.model.decision_log import Log, same_grammar
from accordant.problems import counted
from accordant.result.agreement import Excluded
from accordant.result.disagreements import Dispute, Evidence, merged
from accordant.stats.arrays import Mask
from accordant.stats.tallies import Sums, Tallies
from accordant.tasks.comparing import main_rows

_LOGS = [list(Log._fields), [OTHER + name for name in Log._fields]]


class LazySentences(Sequence[Any]):
    """The rows of a frame, which become Python objects only when a batch is worked on or sent to a worker."""

    def __init__(self, rows: pl.DataFrame) -> None:
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, at: Any) -> Any:
        return LazySentences(self._rows[at]) if isinstance(at, slice) else next(iter(self[at : at + 1]))

    def __iter__(self) -> Iterator[Sentence]:
        logs = (map(Log, *(self._rows[name].to_list() for name in names)) for names in _LOGS)
        return map(Sentence, self._rows["unit"].to_list(), self._rows.select("coder", "other_coder").rows(), *logs)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


@dataclass(frozen=True)
class Account:
    panel: Panel
    profiles: Sequence[Profile]
    units: pl.DataFrame
    paired: pl.DataFrame
    scored: pl.DataFrame  # in the order of the tallies' rows
    tallies: Tallies
    every_mark: bool

    def _main(self, rows: pl.DataFrame) -> pl.DataFrame:
        has_peers = self.panel.reference is not None and len(self.panel.peers) > 1
        return rows.filter(pl.col("coder") != self.panel.reference) if has_peers else rows

    @cached_property
    def _tallied(self) -> pl.DataFrame:
        choices = self.tallies["choices"]
        assert isinstance(choices, Sums)
        return self.scored.hstack(pl.DataFrame(choices.values, Choices._fields, orient="row"))

    @cached_property
    def is_scored(self) -> Mask:
        return np.isin(np.arange(len(self.units)), self._main(self.scored)["unit"].to_numpy())

    @cached_property
    def _left_out(self) -> pl.DataFrame:
        """Each such sentence with the reason at which its furthest pair of coders stopped."""
        furthest = self._main(self.paired).group_by("unit").agg(pl.col("reason").cast(pl.Enum(list(REASONS))).max())
        return (
            self.units.filter(~self.is_scored)
            .join(furthest, "unit", how="left", maintain_order="left")
            .with_columns(pl.col("reason").cast(pl.String).fill_null("unpaired"))
        )

    def excluded(self) -> list[Excluded]:
        rows = self._left_out.filter(pl.col("reason") != "damaged")  # those are listed as invalid
        return [Excluded(name, REASONS[reason]) for name, reason in rows.select("name", "reason").iter_rows()]

    def counts(self) -> dict[str, float | None]:
        """With three coders or more, the subsets count each pair of coders on a sentence."""
        total = main_rows(self.tallies["choices"], self.panel).total()
        reasons = dict(self._left_out["reason"].value_counts().iter_rows())
        return {
            "sentences": int(self.is_scored.sum()),
            "accepted_by_both": round(total.accepted_by_both),
            "rejected": round(total.rejected),
            "no_options": round(total.sentences - total.accepted_by_both - total.rejected),
            "average_options": float(average_options(total)) if total.options else None,
            "estimated_share": float(total.estimated_share / total.sentences) if total.sentences else None,
            "in_profiles": len(self.units),
            **{reason: reasons.get(reason, 0) for reason in REASONS},
        }

    def notes(self) -> Iterator[str]:
        counts, rows = self.counts(), self._main(self.scored)
        parsed = self._main(self.paired).filter("is_parsed", f"{OTHER}is_parsed")["unit"].n_unique()
        yield (
            f"Of {counted(len(self.units), 'sentence')}, {parsed:,} are paired and parsed "
            f"({parsed / len(self.units):.0%}), and {counts['sentences']:,} are usable."
        )
        if (estimated := counts["estimated_share"] or 0) > 0:
            yield (
                f"{estimated:.0%} of y_kappa is estimated from P_D, not observed; read it beside y_kappa_strict and "
                "acceptance_kappa."
            )
        grammars = rows.select("grammar", f"{OTHER}grammar").unique().iter_rows()
        if any(one and other and not same_grammar(one, other) for one, other in grammars):
            yield (
                "The profiles were parsed with different grammars, so some differences are the grammars' and not the "
                "coders'."
            )
        copied = int((rows["ended"] == rows[f"{OTHER}ended"]).sum())
        if 2 * copied > len(rows):
            yield (
                f"{copied:,} of {len(rows):,} sentences were finished at the same time on both sides. That is copied "
                "annotation, whose agreement says nothing of reliability."
            )
        readable = main_rows(self.tallies["readable"], self.panel).total()
        if unreadable := round(readable.items - readable.agreed):
            yield f"edm_f1 leaves out {counted(unreadable, 'sentence')} whose MRS is missing or cannot be read."

    def sentence_frame(self) -> pl.DataFrame:
        pair, names = ["coder", "other_coder"], dict(enumerate(self.panel.names))
        divergence = (pl.col("different").sum().over(pair) / pl.col("answered").sum().over(pair)).fill_nan(None)
        agreement = pl.col("equal_share") + pl.col("estimated_share") * (1 - divergence)
        subset = (
            pl.when(pl.col("options") == 0)
            .then(pl.lit("no_options"))
            .when(pl.col("rejected") > 0)
            .then(pl.lit("rejected"))
            .otherwise(pl.lit("accepted_by_both"))
        )
        return self._tallied.select(
            sentence=self.units["name"][self._tallied["unit"]],
            text="text",
            first=pl.col("coder").replace_strict(names),
            second=pl.col("other_coder").replace_strict(names),
            first_accepted=pl.col("active") > 0,
            second_accepted=pl.col(f"{OTHER}active") > 0,
            subset=subset,
            options=pl.col("options").cast(pl.Int64),
            equal=pl.col("equal").cast(pl.Int64),
            different=_DIFFERENT.cast(pl.Int64),
            one_sided=pl.col("one_sided").cast(pl.Int64),
            agreement=agreement,
            kappa=(agreement - CHANCE) / (1 - CHANCE),
            same_tree=_SAME_TREE,
        )

    def evidence(self) -> Evidence:
        disputed = self._main(self._tallied).filter((_DIFFERENT > 0) | (pl.col("split") > 0) | ~_SAME_TREE)
        worst = disputed.with_columns(weight=(_DIFFERENT + pl.col("split")).sum().over("unit")).sort(
            "weight", "unit", descending=[True, False], maintain_order=True
        )
        return Evidence(
            worst["unit"].n_unique(),
            partial(_disputes, worst, self.units["name"], self.profiles, self.panel.names, self.every_mark),
        )


_DIFFERENT = pl.col("options") - pl.col("equal") - pl.col("one_sided")
_HAS_ONE_TREE = [
    (pl.col(side) != "") & ~pl.col(side).str.contains("\0", literal=True) for side in ("trees", f"{OTHER}trees")
]
_SAME_TREE = pl.when(*_HAS_ONE_TREE).then(pl.col("trees") == pl.col(f"{OTHER}trees"))


def _disputes(
    rows: pl.DataFrame,
    names: pl.Series,
    profiles: Sequence[Profile],
    coders: Sequence[str],
    every_mark: bool,
    drawn: bool,
) -> Generator[Dispute, None, None]:
    has_tree = pl.col("trees") != ""
    sources = rows.select(pl.when(has_tree).then(name).otherwise(OTHER + name) for name in ("profile", "parse-id"))
    derivations = {at: profiles[at].derivations(each["parse-id"]) for (at,), each in sources.group_by("profile")}
    entries = zip(LazySentences(rows), rows["text"], sources.iter_rows(), strict=True)
    for unit, group in groupby(entries, key=lambda entry: entry[0].unit):
        found = [
            sentence_dispute(
                names[unit],
                text,
                words_in(derivations[at].get(parse, "")),
                [coders[coder] for coder in pair],
                logs,
                every_mark,
            )
            for (_, pair, *logs), text, (at, parse) in group
        ]
        yield merged(names[unit], found)
