"""Fit the wording weights to the examples, and write them into the package."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from logmine.classify.wording.guess import FILE, UNIT, Table, Weights
from training.examples import recorded, synthetic
from training.samples import Sample, digest, make_samples

FEWEST_SIGHTINGS = 3
SMALLEST_EFFECT = 0.3  # a term that sways no two labels further apart than this is dropped


def fit(samples: Sequence[Sample]) -> Weights:
    with_kind = [sample for sample in samples if sample.kind]
    return Weights(
        categories=_table(samples, [sample.category for sample in samples]),
        kinds=_table(with_kind, [sample.kind for sample in with_kind]),
    )


def _table(samples: Sequence[Sample], labels: Sequence[str | None]) -> Table:
    sightings = Counter(term for sample in samples for term in sample.terms)
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform(
        {term: 1 for term in sample.terms if sightings[term] >= FEWEST_SIGHTINGS}
        for sample in samples
    )
    model = LogisticRegression(fit_intercept=False, max_iter=1000, tol=1e-6)
    model.fit(rows, labels, [sample.worth for sample in samples])
    terms = {
        term: tuple(round(weight * UNIT) for weight in weights)
        for term, weights in zip(vectorizer.feature_names_, model.coef_.T.tolist(), strict=True)
        if max(weights) - min(weights) >= SMALLEST_EFFECT
    }
    return Table(tuple(model.classes_.tolist()), terms)


def _as_json(table: Table) -> str:
    """A term on each line, so that it can be searched and a change can be read."""
    compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    terms = ",\n".join(f"{compact(term)}:{compact(row)}" for term, row in table.terms.items())
    return f'{{"labels":{compact(table.labels)},"terms":{{\n{terms}\n}}}}'


def main() -> None:
    samples = make_samples(recorded(), synthetic())
    weights = fit(samples)
    FILE.write_text(
        f'{{"samples":"{digest(samples)}",\n'
        f'"categories":{_as_json(weights.categories)},\n"kinds":{_as_json(weights.kinds)}}}\n',
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
