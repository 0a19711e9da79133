"""Pair two profiles' sentences, and account for those that cannot be scored."""

import polars as pl

ROW, OTHER = "row", "other_"
REASONS = {
    "unpaired": "no other coder has the sentence",
    "damaged": "a row of the sentence is damaged",
    "unparsed": "the grammar did not parse it for both coders",
    "not_annotated": "fewer than two coders annotated it",
    "tokenised_differently": "the chosen trees differ in their number of tokens",
}


def pair_sentences(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    """Both coders' columns side by side, the second's after OTHER, with the `reason` why a row is left out, or null.

    Sentences pair by equal id and text, and the rest by text where that is unique on both sides.
    """
    one, other = (side.select(ROW, "id", "text") for side in (first, second))
    keys = ["id", "text"]
    alike = _unique(one, keys).join(_unique(other, keys), keys)
    rest = one.join(alike, ROW, how="anti"), other.join(alike, left_on=ROW, right_on=f"{ROW}_right", how="anti")
    by_text = _unique(rest[0], ["text"]).join(_unique(rest[1], ["text"]), "text")
    rows = pl.concat([each.select(ROW, f"{ROW}_right") for each in (alike, by_text)]).sort(ROW)
    paired = first[rows[ROW]].hstack(second[rows[f"{ROW}_right"]].rename(lambda name: OTHER + name))

    return paired.with_columns(
        reason=pl.when(pl.any_horizontal(_both("is_damaged")))
        .then(pl.lit("damaged"))
        .when(~pl.all_horizontal(_both("is_parsed")))
        .then(pl.lit("unparsed"))
        .when(pl.min_horizontal(_both("active")) < 0)
        .then(pl.lit("not_annotated"))
        .when(pl.col("tokens") != pl.col(f"{OTHER}tokens"))
        .then(pl.lit("tokenised_differently"))
    )


def _both(column: str) -> pl.Expr:
    return pl.col(column, OTHER + column)


def _unique(rows: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    return rows.filter(pl.len().over(keys) == 1)
