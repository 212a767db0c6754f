"""Secrets known by their own shape, or by their place in a URL, header or command."""

from __future__ import annotations

from collections.abc import Iterator

from logmine.redact.finder import Finder, Span, compiled
from logmine.redact.values import is_literal, looks_random, read_value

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

_LABEL = r"[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----"
_BREAK = r"(?:[ \t]*(?:\r?\n|(?:\\+r)?\\+n)[ \t]*(?:[+-]|\d+[\t:-])?)+"
_BASE64 = r"[A-Za-z0-9+/=]"
_KEY_HEADER = rf"(?:Proc-Type|DEK-Info|Version|Comment): [\w ,.-]*{_BREAK}"
_KEY_LINES = rf"{_BASE64}{{16,}}(?:(?:{_BREAK}| ){_BASE64}{{16,}})*"
_LAST_LINES = rf"(?:(?:{_BREAK}| ){_BASE64}+){{0,2}}"
_KEY_END = rf"(?:{_BREAK}| )?-----END{_LABEL}"
_KEY_START = rf"-----BEGIN{_LABEL}(?:{_BREAK}| )?(?:{_KEY_HEADER})*"

_HEADER_VALUE = r"""(?:\\*["'])?\]?[ \t]*[:=][ \t]*(?:\\*["'])?"""
_SCHEME = r"(?i:bearer|basic|token|bot|apikey|api-key|key|negotiate)"
_CREDENTIAL = r"[\w+/=.~:-]"
_ANY_ARGUMENTS = r"""(?:[ \t](?:[^\n;&|"']|\\\n|"[^"]*"|'[^']*')*?)??[ \t]"""


def _captured(hint: str, pattern: str, *, random: bool = False) -> Finder:
    """The secret is what the pattern's group captures."""

    def find(data: bytes) -> Iterator[Span]:
        for match in compiled(pattern).finditer(data):
            secret = match[match.lastindex]
            if looks_random(secret) if random else is_literal(secret):
                yield match.span(match.lastindex)

    return Finder(hint, find)


def _key_body(pattern: str) -> Finder:
    def find(data: bytes) -> Iterator[Span]:
        return (match.span(1) for match in compiled(pattern).finditer(data))

    return Finder("PRIVATE KEY", find)


def _argument(program: str, option: str, *, after_colon: bool = False) -> Finder:
    """The secret is the value of an option that means a password to this program alone."""
    pattern = rf"\b(?:{program}){_ANY_ARGUMENTS}(?:{option})"

    def find(data: bytes) -> Iterator[Span]:
        for match in compiled(pattern).finditer(data):
            value = read_value(data, match.end())
            secret = value.text.partition(b":")[2] if after_colon else value.text
            if is_literal(secret) and not secret.startswith(b"-"):
                yield value.end - len(secret), value.end

    return Finder(rf"(?:{program})[ \t]", find)


FINDERS = (
    *(
        _captured(rf"(?:{prefix})[\w-]{{4}}", rf"{_ESCAPE_OR_BOUNDARY}((?:{prefix}){rest})")
        for prefix, rest in _KEYS.items()
    ),
    # A private key may have lost its end or its start when the output was shortened.
    _key_body(rf"{_KEY_START}({_KEY_LINES}(?:{_BREAK}{_BASE64}+$)?)"),
    _key_body(rf"(?:\\+n)?({_KEY_LINES}{_LAST_LINES}){_KEY_END}"),
    _captured(
        r"""://[^\s/:]*:[^\s/]+@""",
        r"""://[^\s/:"'`]*:([^\s/"'`\\]+)@""",
    ),
    _captured(r"://\w+@", r"https?://(\w{20,})(?::x-oauth-basic|:)?@", random=True),
    _captured(
        r"hooks\.slack|/api/webhooks/",
        r"(?:slack\.com/services/\w+/\w+|/api/webhooks/\d+)/([\w-]{16,})",
    ),
    _captured(r"/bot\d", r"/bot(\d+:[\w-]{30,})"),  # Telegram
    _captured(r"(?i:sig|signature)=", r"[?&](?i:sig|(?:x-\w+-)?signature)=([\w%+/=-]{16,})"),
    _captured(
        "(?i:authorization)", rf"(?i:authorization){_HEADER_VALUE}{_SCHEME} +({_CREDENTIAL}+)"
    ),
    _captured(
        "(?i:authorization)", rf"(?i:authorization){_HEADER_VALUE}({_CREDENTIAL}+)", random=True
    ),
    _captured("Bearer ", rf"\bBearer +({_CREDENTIAL}{{16,}})", random=True),
    _captured(
        r"(?i:cookie)\W",
        rf"""(?i:\bcookie{_HEADER_VALUE}|--cookie[ =]["']?)([\w.-]+=[^\s"'`\\;]+(?:; ?[\w.-]+=[^\s"'`\\;]+)*)""",
    ),
    _captured(
        r"(?i:(?:password|identified by) ')",
        r"(?:PASSWORD|(?i:with password|identified by)) '([^'\s]+)'",
    ),
    _captured(
        r"\slogin \S+\s+password ", r"\bmachine \S+\s+login \S+\s+password ([^\s\"'\\]+)"
    ),  # .netrc
    _captured(
        "--password-stdin|--with-token",
        r"""\b(?:echo|printf)(?: -n| ['"]?%s['"]?)? ["']?([^\s"'|]+)["']? *\|[^\n|;&]*--(?:password-stdin|with-token)""",
    ),
    _argument("curl", r"-[a-zA-Z]*u ?|--(?:proxy-)?user[ =]", after_colon=True),
    _argument("mysql|mysqldump|mysqladmin|mariadb|mariadb-dump", "-p"),
    _argument("(?:docker|podman|registry|oras|az|oc|cf) login|mongosh|mongodump", "-p[ =]?"),
    _argument("sshpass", "-p ?"),
    _argument("redis-cli", "-a "),
    _argument("sqlcmd", "-P ?"),
    _argument("openssl", "-pass(?:in|out|word)? pass:"),
    _argument("secret set", "(?:-b|--body)[ =]"),
    _argument("ConvertTo-SecureString", "(?:-String )?"),
)
