"""The known names that a mistyped one was most likely meant to be."""

from collections.abc import Iterable, Sequence


def nearest(typed: str, known: Iterable[str], limit: int = 3) -> list[str]:
    from rapidfuzz.distance import DamerauLevenshtein

    wanted = typed.casefold()
    scored = []
    for name in known:
        score = DamerauLevenshtein.normalized_similarity(wanted, name.casefold())
        if len(wanted) > 2 and wanted in name.casefold():
            score = 0.6 + 0.4 * score
        if score >= 0.5:
            scored.append((-score, name))
    return [name for _, name in sorted(scored)[:limit]]


def did_you_mean(names: Sequence[str]) -> str:
    """A sentence to append to a message, or nothing."""
    return f" Did you mean {' or '.join(names)}?" if names else ""
