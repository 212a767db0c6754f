"""Keys and tokens that are known by their own shape, wherever they stand."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from logmine.redact.finder import Finder, Span, compiled

# A key's prefix, and the pattern of the rest.
_KEYS = {
    r"sk-(?:ant|proj|svcacct|admin|or|lf)-": r"[\w-]{16,}",  # Anthropic, OpenAI and the like
    r"sk-": r"[A-Za-z0-9]{20,}",
    r"[sr]k_(?:live|test)_|whsec_": r"[A-Za-z0-9]{16,}",  # Stripe
    r"gh[pousr]_|github_pat_": r"\w{20,}",
    r"gl(?:pat|rt|dt|ptt)-": r"[\w-]{20,}(?:\.\w\w\.\w+)?",  # GitLab
    r"xox[abeoprs]-|xapp-": r"[A-Za-z0-9-]{10,}",  # Slack
    r"AKIA|ASIA": r"[A-Z0-9]{16}\b",  # AWS
    r"AIza|GOCSPX-|ya29\.": r"[\w-]{24,}(?:\.[\w-]+)*",  # Google
    r"(?:npm|hf|gsk|r8|ntn|sbp|lin_api|lin_oauth|do[opr]_v1|shp(?:at|ss|ca))_": r"[A-Za-z0-9]{30,}",
    r"(?:xai|pplx)-": r"[A-Za-z0-9]{32,}",
    r"pypi-AgE|dckr_pat_|sb_secret_|tskey-|hv[sb]\.|AGE-SECRET-KEY-": r"[\w-]{20,}",
    r"ops_eyJ|sntry[su]_|ATATT3": r"[\w+/=-]{30,}",  # 1Password, Sentry, Atlassian
    r"SG\.": r"[\w-]{16,}\.[\w-]{16,}",  # SendGrid
    r"eyJ": r"[\w-]{8,}\.[\w-]{2,}(?:\.[\w-]*)*",  # JSON web tokens
}
_ESCAPE_OR_BOUNDARY = r"(?:\b|\\[nrt]|%[0-9A-F]{2}|\[[\d;]*m)"


def _find(pattern: str, data: bytes) -> Iterator[Span]:
    return (match.span(1) for match in compiled(pattern).finditer(data))


FINDERS = tuple(
    Finder(
        rf"(?:{prefix})[\w-]{{4}}", partial(_find, rf"{_ESCAPE_OR_BOUNDARY}((?:{prefix}){rest})")
    )
    for prefix, rest in _KEYS.items()
)
