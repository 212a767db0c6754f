"""Secrets known by their own shape, or by their place in a URL, header or command."""

from __future__ import annotations

from collections.abc import Iterator

from logmine.redact.finder import Finder, Span, compiled
from logmine.redact.values import is_literal, looks_random, values_after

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


_HEADER_IS = r"""(?:\\*["'])?\]?[ \t]*[:=][ \t]*(?:\\*["'])?"""
_SCHEME = r"(?i:bearer|basic|token|bot|apikey|api-key|key|negotiate)"
_CREDENTIAL = r"[\w+/=.~:-]"
_COOKIE = r"""[\w.-]+=[^\s"'`\\;&|<>()]+"""
_URL_PART = r"""\s/"'`\\"""  # what ends one
_ARGUMENTS = r"""(?:\\\n|[^\n;&|"']|"[^"]*"|'[^']*')*"""


def _captured(hint: str, pattern: str, *, if_random: bool = False) -> Finder:
    """The secret is what the pattern's group captures."""

    def find(data: bytes) -> Iterator[Span]:
        for match in compiled(pattern).finditer(data):
            if is_literal(match[1]) and (not if_random or looks_random(match[1])):
                yield match.span(1)

    return Finder(hint, find)


def _option(program: str, option: str, *, after_colon: bool = False) -> Finder:
    """The secret is the value of an option that means a password to this program alone."""

    def find(data: bytes) -> Iterator[Span]:
        options = (
            match
            for command in compiled(rf"\b(?:{program})[ \t]{_ARGUMENTS}").finditer(data)
            for match in compiled(rf"[ \t](?:{option})").finditer(data, *command.span())
        )
        for _, value in values_after(options, data):
            secret = value.text.partition(b":")[2] if after_colon else value.text
            if is_literal(secret) and not secret.startswith(b"-"):
                yield value.end - len(secret), value.end

    return Finder(rf"(?:{program})[ \t]", find)


def _word_after(pattern: str) -> Finder:
    def find(data: bytes) -> Iterator[Span]:
        for _, value in values_after(compiled(pattern).finditer(data), data):
            if is_literal(value.text) and not value.text.startswith(b"-"):
                yield value.start, value.end

    return Finder(pattern, find)


_IN_URLS = (
    # Digits and then `?` are a port and a query, not a password.
    _captured(
        r"://[^\s/:]*:[^\s/]+@",
        rf"://[^:{_URL_PART}]*:(\d*(?:[^\d?{_URL_PART}][^{_URL_PART}]*)?)@",
    ),
    _captured(r"://[\w:-]+@", r"https?://(\w{20,})(?::x-oauth-basic|:)?@", if_random=True),
    _captured(r"hooks\.slack", r"hooks\.slack\.com/services/\w+/\w+/(\w{16,})"),
    _captured(r"/api/webhooks/", r"/api/webhooks/\d+/([\w-]{16,})"),  # Discord
    _captured(r"/bot\d", r"/bot(\d+:[\w-]{30,})"),  # Telegram
    _captured(r"(?i:sig|signature)=", r"[?&](?i:sig|(?:x-\w+-)?signature)=([\w%+/=-]{16,})"),
)
_IN_HEADERS = (
    _captured("(?i:authorization)", rf"(?i:authorization){_HEADER_IS}{_SCHEME} +({_CREDENTIAL}+)"),
    _captured(
        "(?i:authorization)", rf"(?i:authorization){_HEADER_IS}({_CREDENTIAL}+)", if_random=True
    ),
    _captured("Bearer ", rf"\bBearer +({_CREDENTIAL}{{16,}})", if_random=True),
    _captured(
        r"(?i:cookie)\W",
        rf"""(?i:\bcookie{_HEADER_IS}|--cookie[ =]["']?)({_COOKIE}(?:; ?{_COOKIE})*)""",
    ),
)
_IN_COMMANDS = (
    _option("curl", r"-[a-zA-Z]*u ?|--(?:proxy-)?user[ =]", after_colon=True),
    _option("mysql|mysqldump|mysqladmin|mariadb|mariadb-dump", "-p"),
    _option("(?:docker|podman|registry|oras|az|oc|cf) login|mongosh|mongodump", "-p[ =]?"),
    _option("redis-cli", "-a "),
    _option("sqlcmd", "-P ?"),
    _option("secret set", "(?:-b|--body)[ =]"),
    _word_after("--(?:password-stdin|with-token) *<<< *"),
    _word_after("sshpass -p ?"),
    _word_after("-pass(?:in|out|word)? pass:"),  # openssl
    _word_after("ConvertTo-SecureString (?:-AsPlainText |-Force |-String )*"),
    _captured(
        "--password-stdin|--with-token",
        r"""\b(?:echo|printf)(?: -n| ['"]?%s['"]?)? ["']?([^\s"'|]+)["']? *"""
        r"\|[^\n|;&]*--(?:password-stdin|with-token)",
    ),
    _captured(  # SQL
        "(?i:password|identified by) '",
        r"(?: PASSWORD|(?i:with password|identified by)) '([^'\s]+)'",
    ),
    _captured(  # .netrc
        r"\slogin \S+\s+password ", r"""\bmachine \S+\s+login \S+\s+password ([^\s"'\\]+)"""
    ),
)
_IN_SETTINGS = (
    _captured("</(?i:password|passphrase)>", r"<(?i:password|passphrase)>([^<\s]+)</"),
    _word_after("client-key-data: "),  # a kubeconfig
    _word_after(  # a container's environment, as a list of names and values
        r"""_(?:PASSWORD|SECRET|TOKEN|API_KEY|ACCESS_KEY)["']?,?\s+["']?value["']?: *"""
    ),
    _captured(  # the telling word is not the name's last
        "(?:PASSWORD|SECRET|TOKEN|API_KEY)_",
        r"""(?:PASSWORD|SECRET|TOKEN|API_KEY)_[A-Z0-9_]+=["']?([A-Za-z0-9]{20,}[\w+/=-]*)""",
        if_random=True,
    ),
)
FINDERS = (
    *(
        _captured(rf"(?:{prefix})[\w-]{{4}}", rf"{_ESCAPE_OR_BOUNDARY}((?:{prefix}){rest})")
        for prefix, rest in _KEYS.items()
    ),
    *_IN_URLS,
    *_IN_HEADERS,
    *_IN_COMMANDS,
    *_IN_SETTINGS,
)
