"""The Result that users receive: the data of an Agreement, with the methods that write it out."""

from collections.abc import Mapping
from dataclasses import dataclass

from accordant.problems import refusal, some
from accordant.result.agreement import Agreement


@dataclass(frozen=True, repr=False, eq=False)
class Result(Agreement):
    def to_json(self) -> str:
        from accordant.render.json import json_chunks

        return b"".join(json_chunks(self)).decode()

    def shortfalls(self, thresholds: Mapping[str, float]) -> list[str]:
        """A sentence for each score that misses its threshold. An undefined score misses it.

        With one coder and a reference, the scores against the reference are judged.
        """
        scores = self.main_scores
        missed = []
        for name, threshold in thresholds.items():
            if name not in scores:
                raise refusal(f"there is no score {name}", f"Choose one of {some(scores, 40)}")
            value, rising = scores[name].value, self.measures[name].higher_is_better
            if value is None:
                missed.append(f"{name} is undefined: {scores[name].undefined}.")
            elif round(value - threshold, 12) * (1 if rising else -1) < 0:
                missed.append(f"{name} is {value:.4f}, {'under' if rising else 'over'} {threshold:g}.")
        return missed
