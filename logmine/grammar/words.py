"""Read a command's words without knowing the program's grammar, and find them in messages."""

import re
import shlex
from collections.abc import Sequence

from logmine.grammar.vocabulary import words_in

ID, NUMBER, PATH, URL, TEXT = "<id>", "<number>", "<path>", "<url>", "<text>"
SHAPES = frozenset({ID, NUMBER, PATH, URL, TEXT})
VALUE = "<value>"  # any word, whatever its shape

_LONGEST_NAME = 200  # bounds the input of every pattern below
_FLAG = re.compile(r"--?[A-Za-z][\w.:-]*(?:=|\Z)|--\d[\w-]*(?:=|\Z)")
_NUMBER = re.compile(r"[#+-]?\d+(?:[.,]\d+)*")
_ID = re.compile(
    r"""
      [A-Za-z][\w./-]*[-_#!:]\d+(?:\.\d+)*       # ENG-12, job_7, org/repo#3, bd-12.1
    | [A-Z]{1,5}\d{2,} | [A-Za-z]{1,5}\d{4,}     # T12, inc0042; not utf8, sha256 or base64
    | v\d+(?:\.\d+)+
    | (?=[a-fA-F-]*\d)[0-9a-fA-F]{7,}(?:-[0-9a-fA-F]{4,})*    # a hash or a UUID
    | [A-Za-z]+[-_](?=[A-Za-z]*\d+[A-Za-z]|[A-Za-z]*\d\d)[A-Za-z0-9]{4,}(?:\.\d+)*  # cus_9s6XK
    | (?=(?:[A-Za-z]*\d){3})[A-Za-z0-9]{12,}     # a ULID or another random key
    """,
    re.VERBOSE,
)
_NAMES_WITH_DIGITS = re.compile(r"(?:utf|sha|iso|rfc|latin|x86|http|base)[-_]\d+", re.IGNORECASE)
_PATH = re.compile(r"(?![{\[])\S*[/\\]\S*|[.~/].*[/\\].*|\.\.?|[\w.*-]+\.[a-z][a-z0-9]{0,4}")
_LONGEST_TEXT = 2000  # only so much of two texts is compared
_WORD = re.compile(r"\w+")
_PLAIN = re.compile(r"(?:[\w.:+=@/~-]|<\w+>){1,80}", re.ASCII)
_FILLERS = frozenset({"a", "an", "and", "cat", "eof", "for", "in", "of", "on", "the", "to"})
flags_in = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*+").findall
quoted_words = re.compile(r"""(?<!\w)['"`]([^\s'"`]++)['"`]""").findall


def is_flag(word: str) -> bool:
    """Whether a word is an option, as against `-`, `-5` or a text that starts with a dash."""
    return word.startswith("-") and _FLAG.match(word[:_LONGEST_NAME]) is not None


def shape_of(word: str) -> str:
    """A placeholder for an identifier, number, path or long text; any other word as it is."""
    if len(word) > _LONGEST_NAME:
        return TEXT
    if word.isalpha() or is_flag(word):
        return word
    if _NUMBER.fullmatch(word):
        return NUMBER
    if word.startswith(("http://", "https://")):
        return URL
    if _ID.fullmatch(word) and not _NAMES_WITH_DIGITS.fullmatch(word):
        return ID
    if _PATH.fullmatch(word):
        return PATH
    return TEXT if len(word.split()) > 2 else word  # `In Progress` may be a name in a vocabulary


def is_same_value(one: str, other: str) -> bool:
    """Whether two arguments say the same: `./a` and `a`, or a text and its rewording."""
    if " " not in one or " " not in other:
        return _plain(one) == _plain(other)
    fewer, more = sorted((_gist(one), _gist(other)), key=len)
    shared = fewer & more
    numbers_differ = any(word.isdigit() for word in fewer - more)
    return not numbers_differ and 5 * len(shared) >= 3 * len(fewer) > 0


def _plain(word: str) -> str:
    return word.removeprefix("./").removeprefix("#").removesuffix("/").casefold()


def _gist(text: str) -> set[str]:
    return set(_WORD.findall(text[:_LONGEST_TEXT].casefold())) - _FILLERS


def command_line(argv: Sequence[str]) -> str:
    """Like `shlex.join`, but an apostrophe stays readable."""
    return " ".join(
        f'"{word}"' if "'" in word and not set(word) & set('"$`\\!') else shlex.quote(word)
        for word in argv
    )


def words_of(argv: Sequence[str]) -> list[str]:
    """The words after the program, with `--flag=value` as two."""
    words: list[str] = []
    for word in argv[1:]:
        if "=" in word and is_flag(word):
            words += word.split("=", 1)
        else:
            words.append(word)
    return words


def split_at_subcommand(words: Sequence[str], subcommand: str) -> tuple[list[str], list[str]]:
    """The words before the subcommand's last word, and those after it, without the subcommand."""
    leading: list[str] = []
    start = 0
    for name in subcommand.split():
        try:
            found = words.index(name, start)
        except ValueError:
            break
        leading += words[start:found]
        start = found + 1
    return leading, list(words[start:])


def positionals_of(words: Sequence[str]) -> list[str]:
    """The words that are surely no flag's value: those that follow no flag."""
    return [
        word
        for before, word in zip(["", *words], words, strict=False)
        if not is_flag(word) and not is_flag(before)
    ]


def items_of(word: str) -> list[str]:
    """The members of a list such as `title,state`; any other word alone."""
    return [word] if " " in word else word.split(",")


def asks_for_help(argv: Sequence[str]) -> bool:
    """Whether a command only reads the manual. `-h` must be last, since it often names a host."""
    return len(argv) > 1 and (
        argv[1] == "help" or argv[-1] == "-h" or not words_in("help_flags").isdisjoint(argv)
    )


def is_plain(text: str) -> bool:
    """Whether it is a few short words, which can neither leave a code span nor be a sentence."""
    words = text.split(" ")
    return len(words) <= 12 and all(map(_PLAIN.fullmatch, words)) and "://" not in text


def mentions(line: str, word: str) -> bool:
    """Whether the line holds the word, and not as a part of a longer one."""
    word = word.removeprefix("~")
    start = line.find(word) if len(word) > 1 else -1
    end = start + len(word)
    return start >= 0 and not (line[start - 1 : start].isalnum() or line[end : end + 1].isalnum())
