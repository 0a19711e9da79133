"""A paragraph and references that a paper can take over."""

from accordant.render.wording import TOPICS, counts_text, interval_text, value_text
from accordant.result.agreement import Agreement
from accordant.version import __version__


def methods_paragraph(result: Agreement) -> str:
    unit, draws = result.resampling.unit, result.resampling.draws
    whom = "one coder and a reference" if len(result.coders) == 1 else f"{len(result.coders):,} coders"
    scores = "; ".join(
        f"{result.measures[name].title}: {value_text(score)} {interval_text(score)}".rstrip()
        for name in result.headline
        for score in [result.main_scores[name]]
    )
    method = (
        f"BCa bootstrap intervals from {draws:,} draws of {unit}s (seed {result.resampling.seed})"
        if draws
        else f"intervals from the jackknife standard error over {unit}s, with Student's t on Fisher's z scale"
    )
    sentences = [
        f"We measured agreement on {TOPICS[result.task]} between {whom}",
        f"with Accordant {__version__} ({counts_text(result)}).",
        f"The scores are {scores}.",
        f"They are pooled over {unit}s, and the brackets give 95% {method}.",
    ]
    if result.reference_name is not None and len(result.coders) > 1:
        sentences.append("The reference annotation is not part of these figures.")
    if any(result.measures[name].has_scale for name in result.headline):
        sentences.append(f"Readings follow {result.scale.title}.")
    return " ".join(sentences)


def references_of(result: Agreement) -> list[str]:
    measures = [result.measures[name] for name in result.headline]
    cited = {measure.citation for measure in measures} | {result.scale.citation for each in measures if each.has_scale}
    return sorted(cited - {""})
