"""Keys and tokens that are known by their own shape, wherever they stand.

Of a private key in PEM or PGP armour, the BEGIN and END lines stay, to show what was there.
"""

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

_BEGIN = r"-----BEGIN[A-Z0-9 ]* PRIVATE KEY(?: BLOCK)?-----"
_END = _BEGIN.replace("BEGIN", "END")
# A line break: real, escaped in JSON or flattened to a space, with any diff mark or line number.
_BREAK = r"(?:(?:[ \t]*(?:\r?\n|(?:\\+r)?\\+n)[ \t]*(?:[+-]|\d+[\t:-])?)+| )"
_BASE64 = r"[A-Za-z0-9+/=]"
_HEADER = rf"(?:Proc-Type|DEK-Info|Version|Comment): [\w ,.-]*{_BREAK}"
_LINES = rf"{_BASE64}{{16,}}(?:{_BREAK}{_BASE64}{{16,}})*"

_BLOCK = rf"(?s){_BEGIN}{_BREAK}?(.*?){_BREAK}?{_END}"
_ONLY_KEY = r"[\w+/=][\w+/=\s:,.\\-]*"
# Shortened output keeps one end of a key only.
_HEAD = rf"{_BEGIN}{_BREAK}?(?:{_HEADER})*({_LINES}(?:{_BREAK}{_BASE64}+$)?)"
_TAIL = rf"(?:\\+n)?({_LINES}(?:{_BREAK}{_BASE64}+){{0,2}}?){_BREAK}?{_END}"


def _find(prefix: str, data: bytes) -> Iterator[Span]:
    pattern = rf"{_ESCAPE_OR_BOUNDARY}((?:{prefix}){_KEYS[prefix]})"
    return (match.span(1) for match in compiled(pattern).finditer(data))


def _find_private(data: bytes) -> Iterator[Span]:
    for block in compiled(_BLOCK).finditer(data):
        if compiled(_ONLY_KEY).fullmatch(block[1]):
            yield block.span(1)
        else:  # quotes or code stand between the lines, and must stay
            yield from (lines.span() for lines in compiled(_LINES).finditer(data, *block.span(1)))
    for pattern in (_HEAD, _TAIL):
        yield from (part.span(1) for part in compiled(pattern).finditer(data))


FINDERS = (
    *(Finder(rf"(?:{prefix})[\w-]{{4}}", partial(_find, prefix)) for prefix in _KEYS),
    Finder("PRIVATE KEY", _find_private),
)
