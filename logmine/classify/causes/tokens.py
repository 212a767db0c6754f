"""Name what an interface error rejected, as the agent typed it, and what the tool proposed."""

import re
from itertools import pairwise, takewhile

from logmine.classify.causes.evidence import word_after_group
from logmine.classify.line.commands import Command
from logmine.classify.rules.book import RuleBook
from logmine.classify.rules.hits import Hit
from logmine.classify.rules.schema import Tier
from logmine.grammar.words import flags_in, quoted_words
from logmine.records.verdict import Misuse
from logmine.shell.wrappers import Argv

BARE_USAGE = "general.usage"  # the rule for a usage text with no complaint
POINTS_TO_HELP = "general.points-to-help"  # for a complaint known only by its `Try --help`

_SUGGESTION_REACH = 500
_PUNCTUATION = "'\"`.,:;?!()}"
_FLAG = re.compile(r"--?[A-Za-z][\w-]*+")
_WORD = re.compile(r"[\w:-]++")
_ABOUT_A_FLAG = re.compile(r"(?i)\b(?:flag|option|switch)")
_ABOUT_A_SECOND_WORD = re.compile(r"argument (?:subcommand|operation):")
_LISTS_COMMANDS = re.compile(
    rb"(?im)^\W{0,4}(?:available )?(?:sub)?commands\b|[<\[](?:sub)?command[>\]]|\} \.\.\.$"
)
_CHOICES = re.compile(rb"(?i)\W{0,4}usage: \S{1,200} [<{\[(][\w-]{1,40} ?\|")
_SYNOPSIS = re.compile(r"(?i)(?:usage|synopsis|syntax):\s*+(.{1,300})")
_OPTIONAL = re.compile(r"\[[^\[\]]*+(?:\[[^\]]*+\][^\[\]]*+)*+\]")
_SLOT = re.compile(r"<[^>]*+>|\{[^}]*+\}|[\w-]\S*+")
_EXACT_COUNT = re.compile(r"(?:requires|expected) (?:exactly )?(\d) arg")


def captured_token(hit: Hit) -> str | None:
    token = hit.captures.get("token")
    return token and (token.rstrip(_PUNCTUATION).lstrip("'\"`(") or token)


def as_typed(hit: Hit, argv: Argv) -> str | None:
    """The argument that the hit is about, if these arguments hold it."""
    words = argv[1:]
    token = captured_token(hit)
    if hit.rule.kind == Misuse.MISSING_ARGUMENT:
        return token and _flag_among(_long_flag(token) or token, words)
    if token is None:
        return _value_of(hit.captures["flag"], words) if "flag" in hit.captures else None
    if hit.rule.kind in (Misuse.UNKNOWN_FLAG, Misuse.CONFLICTING_FLAGS):
        return _flag_among(token, words)
    bare = token.removeprefix(f"{argv[0]}-").removeprefix(f"{argv[0]} ")  # `tool-show`, `tool show`
    for whole in (hit.captures["token"], token, bare):
        if whole in words:
            return whole.partition("=")[0] if whole.startswith("--") else whole
    if hit.rule.kind == Misuse.UNEXPECTED_ARGUMENT and (flag := _flag_among(token, words)):
        return flag
    part = re.compile(rf"(?:^|^-[a-z]?|[=,:\s])(\.?{re.escape(token)})(?:$|[=,:\s])", re.IGNORECASE)
    return next((found[1] for word in words if (found := part.search(word))), None)


def _long_flag(entry: str) -> str | None:
    """`--out` for a whole entry of the help, such as `-o, --out <output-directory>`."""
    return max(flags_in(entry), key=len, default=None)


def _flag_among(token: str, words: Argv) -> str | None:
    """Parsers drop a flag's dashes, keep its `=value`, or name one letter of `-abc`."""
    name = token.partition("=")[0]
    bare = name.lstrip("-")
    flags = [word.partition("=")[0] for word in words if word.startswith("-")]
    for spelling in (name, f"--{bare}", f"-{bare}", f"--no-{bare}"):
        if spelling in flags:
            return spelling
    if len(bare) == 1 and any(bare in flag and not flag.startswith("--") for flag in flags):
        return f"-{bare}"
    if name == "--" or bare in ("", "-"):  # a parser without long options stops at the second dash
        return next((flag for flag in flags if flag.startswith("--")), None)
    return None


def _value_of(flags: str, words: Argv) -> str | None:
    names = flags_in(flags) or [f"--{flags}", f"-{flags}"]
    for word, following in zip(words, (*words[1:], None), strict=False):
        flag, equals, value = word.partition("=")
        if flag in names:
            return value if equals else following
    return None


def kind_and_token(hit: Hit, command: Command | None, data: bytes) -> tuple[str, str | None]:
    """`command` is None where none is to blame."""
    kind, argv = hit.rule.kind, command.argv if command else ()
    if hit.rule.id == BARE_USAGE:
        usage = data[hit.offset :]
        # A group's help shows by its synopsis, even where `head` has cut off its list of commands.
        word = command and word_after_group(command, usage)
        if word and word == _unlisted_word(argv, usage):
            return Misuse.UNKNOWN_SUBCOMMAND, word
        return _explain_usage(argv, usage)
    if not argv:
        return kind, captured_token(hit)
    if _is_listed_as_unknown(argv[1:2], hit.line) and kind != Misuse.MISSING_ARGUMENT:
        return Misuse.UNKNOWN_SUBCOMMAND, argv[1]
    token = as_typed(hit, argv)
    if token is None and kind != Misuse.MISSING_ARGUMENT and (named := _named_argument(hit, argv)):
        return named
    if token is None and not is_stray(hit, argv):
        token = captured_token(hit)
    if token is None:
        if kind == Misuse.UNKNOWN_SUBCOMMAND:
            is_nested = len(argv) > 2 and _ABOUT_A_SECOND_WORD.search(hit.line)
            return kind, _unlisted_word(argv[1:] if is_nested else argv, data)
        is_surplus = kind == Misuse.MISSING_ARGUMENT and _has_surplus(hit.line, argv)
        return Misuse.UNEXPECTED_ARGUMENT if is_surplus else kind, None
    if kind == Misuse.MISSING_ARGUMENT:
        return kind, _missing_name(token, hit.line, data)
    if kind in (Misuse.UNEXPECTED_ARGUMENT, Misuse.UNKNOWN_SUBCOMMAND) and _FLAG.match(token):
        kind = Misuse.UNKNOWN_FLAG
    if kind == Misuse.UNKNOWN_FLAG:
        return kind, (token if token in argv else _dashed(token)).partition("=")[0]
    return Misuse.UNKNOWN_SUBCOMMAND if _is_in_a_commands_place(token, argv, data) else kind, token


def _is_listed_as_unknown(first: Argv, line: str) -> bool:
    """After a wrong subcommand yargs knows none of the flags either, and lists those first."""
    others = line.partition("Unknown arguments: ")[2].split(", ")[1:]
    return any(word in others and word[0].isalpha() and "." not in word for word in first)


def is_stray(hit: Hit, argv: Argv) -> bool:
    """Whether a loose pattern captured a word of the message that was never typed."""
    token, line = captured_token(hit) or "", " ".join(argv)
    is_loose = hit.rule.loose and hit.rule.kind != Misuse.MISSING_ARGUMENT
    may_be_hidden = "$" in line or token.startswith("-")  # in a variable, or given by `xargs`
    return is_loose and not may_be_hidden and token.lower() not in line.lower()


def _named_argument(hit: Hit, argv: Argv) -> tuple[str, str] | None:
    """The kind and token, where the pattern caught no argument but its line repeats one."""
    kind, words = hit.rule.kind, argv[1:]
    typed = {word.partition("=")[0] for word in words}
    flag = next((flag for flag in flags_in(hit.line) if flag in typed), None)
    if kind == Misuse.UNKNOWN_FLAG:
        return (kind, flag) if flag else None
    if hit.rule.tier not in (Tier.GENERAL, Tier.VAGUE) or hit.captures:
        return None
    if kind not in (Misuse.INVALID_VALUE, Misuse.UNEXPECTED_ARGUMENT, Misuse.UNKNOWN_SUBCOMMAND):
        return None
    quoted = [word for word in quoted_words(hit.line) if word in words]
    if operand := next((word for word in quoted if not word.startswith("-")), None):
        return kind, operand
    value = flag and kind == Misuse.INVALID_VALUE and _value_of(flag, words)
    return (kind, value) if value else None


def _dashed(name: str) -> str:
    return name if name.startswith("-") else f"-{name}" if len(name) == 1 else f"--{name}"


def _missing_name(token: str, line: str, data: bytes) -> str | None:
    """`--title` for `-t, --title <text>` or for the flag `title`, and `TITLE` for `<TITLE>`."""
    if token.startswith("-"):
        return _long_flag(token)
    is_flag = _ABOUT_A_FLAG.search(line) or f"--{token} ".encode() in data
    return _dashed(token) if is_flag and token[0].isalpha() else token.strip("<>[].") or None


def _is_in_a_commands_place(token: str, argv: Argv, data: bytes) -> bool:
    """Some parsers call an unknown subcommand a surplus argument or an invalid choice."""
    return argv[1:2] == (token,) and token[:1].isalpha() and bool(_LISTS_COMMANDS.search(data))


def _has_surplus(line: str, argv: Argv) -> bool:
    """A complaint such as `requires 1 argument` is the same for too few and too many."""
    count = _EXACT_COUNT.search(line)
    quoted = _WORD.findall(line)  # the subcommands
    operands = [
        word
        for before, word in pairwise(argv)
        if not before.startswith("-") and not word.startswith("-") and word not in quoted
    ]
    return bool(count and len(operands) > int(count[1]))


def _unlisted_word(argv: Argv, usage: bytes) -> str | None:
    """The first word of the path that the program's own text does not hold."""
    listed = set(_WORD.findall(usage.decode(errors="replace")))
    path = takewhile(lambda word: word[:1].islower(), argv[1:4])
    return next((word for word in path if word not in listed), None)


def _explain_usage(argv: Argv, usage: bytes) -> tuple[str, str | None]:
    """Find the kind and token by comparing a bare usage text with what was typed."""
    text = usage.decode(errors="replace")
    listed = set(_FLAG.findall(f"{text.replace('[no-]', '')} {text.replace('[no-]', 'no-')}"))
    flags = [word.partition("=")[0] for word in argv[1:] if _FLAG.match(word)]
    unlisted = [flag for flag in flags if flag.startswith("--") and flag not in listed]
    unlisted = unlisted or [
        flag for flag in flags if len(flag) == 2 and not _has_letter(text, flag)
    ]
    word = _unlisted_word(argv, usage)
    if word and argv[1] == word and (_LISTS_COMMANDS.search(usage) or _CHOICES.match(usage)):
        return Misuse.UNKNOWN_SUBCOMMAND, word
    if unlisted:
        return Misuse.UNKNOWN_FLAG, unlisted[0] if len(unlisted) == 1 else None
    return Misuse.MISSING_ARGUMENT, None


def departs_from_usage(argv: Argv, data: bytes) -> bool:
    """Whether the call has a flag that the usage text lacks, or lacks what its synopsis needs."""
    text = data.decode(errors="replace")
    flags = [word.partition("=")[0] for word in argv[1:] if _FLAG.match(word)]
    if any(flag not in text and not _has_letter(text, flag) for flag in flags):
        return True
    synopsis = _SYNOPSIS.search(text)
    if not synopsis or len(argv) == 1:
        return True
    words = _OPTIONAL.sub("", synopsis[1]).split()[1:]
    needed = [word for word in _SLOT.findall(" ".join(words)) if word not in argv]
    given = [
        word
        for before, word in pairwise(argv)
        if word not in words and not _FLAG.match(word) and not _takes_a_value(before, text, words)
    ]
    has_room = "..." in synopsis[1] or len(_OPTIONAL.findall(synopsis[1])) > 1
    return len(given) < len(needed) or (len(given) > len(needed) + len(flags) and not has_room)


def _has_letter(usage: str, flag: str) -> bool:
    """Whether a usage text has a short flag, perhaps in a cluster such as `[-aq]`."""
    return bool(re.search(rf"(?<![\w-])-\w*{flag[1]}", usage))


def _takes_a_value(word: str, usage: str, synopsis: list[str]) -> bool:
    """Whether the list of options shows a flag with a value: `-o FILE` or `-o, --out=FILE`."""
    if not _FLAG.fullmatch(word) or word in synopsis:
        return False
    return bool(re.search(rf"(?<![\w-]){word}(?:, ?--[\w-]+)?[ =](?:<|[A-Z]{{2}})", usage))


def suggestion_near(hit: Hit, data: bytes, program: str, book: RuleBook) -> str | None:
    """The first spelling that the tool proposes after its complaint."""
    text = data[hit.offset : hit.offset + _SUGGESTION_REACH]
    for match in book.phrase("suggestion").matches(text):
        word = match.captures.get("word", "")
        if word == program:  # a whole command follows, such as `npm run build # a comment`
            rest = text[match.start :].decode(errors="replace").partition(f"{program} ")[2]
            word = rest.partition("\n")[0].partition("#")[0]
        return word.strip().strip(_PUNCTUATION).removeprefix(f"{program} ") or None
    return None
