"""Whether a message is about the shape of a call, as an interface error must be.

Errors of state use many of the same words. So the message must also reject something that was
typed, or name something that the line lacks. The typed words that it repeats give the token.
"""

import re
from collections.abc import Iterator
from enum import IntEnum

from logmine.classify.wording.terms import Arguments, Part
from logmine.grammar.vocabulary import words_in
from logmine.grammar.words import flags_in, mentions, quoted_words
from logmine.records.verdict import Misuse

# The state of things, a finding in a file, or an "argument" of a system call or a function.
_NOT_SHAPE = re.compile(
    r"""(?ix)\b(?:already|exists?|(?<!not\ )running(?!\ ['"`])|active|locked)\b
    |(?<!supported\ )\byet\b
    |not\ (?:installed|empty|running(?!\ inter))|in\ progress|under\ way|right\ now
    |\b(?:server|be\ in\ a)\b
    |no\ such\ file|(?:module|file|path)\ not\ found|no\ module\ named|match\ any\ (?!built)
    |(?:can't|not|unable\ to|failed\ to)\ (?:open(?!\ tty)|load|connect)
    |(?:can't|not|unable\ to|failed\ to)\ find\ (?!(?:\w+\ ){0,2}(?:\w*command|option|flag|arg))
    |valid\ (?:\w+\ )?(?:directory|folder|path)|\bline\ \d|^[\w./-]+\.\w+:\d|\);
    |required\ (?:before|after)
    |by\ setting\ (?-i:[A-Z_]{4})|\brun\ .*\ first\b|\d\ or\ (?:later|newer)
    |(?-i:^\W*FAIL\b|^[A-Z]+\d{3,}:?\ |EINVAL|:\ invalid\ argument$)
    |values\ to\ unpack|Received\ undefined|\b(?:in|for)\ (?:this\ )?(?:account|project|workspace)\b
    |\b(?:a\ daemon|reinstall\w*|missing\ (?:\w+\ )?dependenc)|provide\ (?:more|additional)\b
    |(?:manifest|\.(?:ya?ml|json|toml)\W?)\ (?:must|does\ not|doesn't)\ (?:specify|provide|declare)
    |\b(?:docker|git|java|node(?:\.js)?|python)\ is\ required
    |(?:invalid|unknown)\ (?:shell|session|task|job)\ id\b(?!.*(?:format|expected|must))
    |os\ error\ \d|Error:\ [\w.]+\(\)\ (?:missing|got|takes)"""
)
# Other places than the command line that a setting can come from.
_ELSEWHERE = re.compile(
    r"""(?ix)\benv(?:ironment)?\ var|\bconfig(?:uration)?\ file\b
    |\bin\ (?:the\ |your\ )?(?:config|settings|manifest|front.?matter
    |\S+\.(?:ya?ml|json|toml|ini|cfg|conf|env)\b)"""
)
_UNKNOWN = re.compile(
    r"(?i)\b(?:unknown|unrecogni[sz]ed|undefined|invalid|(?:not|n't) a (?:valid|known)) (\w+)"
    r"(?: (?:name|id|number))?(?:$|[:.,]| ['\"`]| \S+$| \S+(?: -|, ))"
)
_LACKS = re.compile(
    r"""(?ix)(?:^|:\ )(?:no\ (?:\w+\ ){1,3}(?:given|specified|provided|supplied|listed)|no\ input)
    |(?:^|:\ )missing\ \w+(?:\ \w+)?\W*$|\bmust\ (?:be\ )?(?:provide|specif|suppl|pass|give)"""
)
_REJECTS = re.compile(
    r"""(?ix)\b(?:un(?:known|recogni[sz]\w+|supported|expected|defined|matched|used|handled)
    |in(?:valid|correct|compatible)|illegal|bad|bogus|wrong|malformed|must|should|only|too|range
    |between|exclusive|together|both|either|neither|conflict\w*|contradict\w*|deprecated|obsolete
    |removed|renamed|replaced|dropped|no\ longer|did\ you\ mean|one\ of|choose|pars\w+|convert
    |extra|surplus|excess|stray|ambiguous|twice|takes|no\ such|same\ time|at\ (?:least|most))\b
    |(?:not|n't|\bno)\ (?:\w+\ ){0,2}
    (?:valid|support|allow|permit|recogni|underst|accept|take|know|numer|use|combin|appl|an?\ )"""
)
_WANTS = re.compile(
    r"(?i)\b(?:miss\w+|requir\w+|need\w*|expect\w*|specif(?:y|ied)|provide\w*|suppl\w+|pass|give\w*|must"
    r"|mandatory|wants|without|forg[eo]t|which|too few|not enough|use either)\b"
)
_SYNTAX = re.compile(
    r"(?i)\b(?:flag|opt(?:ion)?|switch|arg(?:ument)?|operand|param(?:eter)?"
    r"|(?:sub)?command(?! line e)|verb|action|positional)(?:s|es)?\b"
    r"|(?<![\w-])--?[a-z]|<[\w -]+>"
)
_PROMPTS = re.compile(
    r"(?i)tty|terminal|prompt|interactiv|stdin|\bEOF|abort|confirm|[?:]$|y/n|input"
)
# Some programs end every failure with it.
_POINTER = re.compile(r"(?i)\b(?:run|try|see|type|pass|use|for) .{0,60}(?:--help|-h)\b.*")
_NAMES = re.compile(r"""--[\w-]++|["'`][\w-]++["'`]""")
_WORD = re.compile(r"[a-z]+")
_ARGUMENTS = (Part.FLAG, Part.FLAG_NAME, Part.VALUE, Part.WORD)

# What an error of each kind can reject, the likeliest first.
_REJECTABLE: dict[str, tuple[Part, ...]] = {
    Misuse.UNKNOWN_SUBCOMMAND: (Part.SUBCOMMAND, Part.WORD),
    Misuse.UNKNOWN_FLAG: (Part.FLAG, Part.FLAG_NAME),
    Misuse.CONFLICTING_FLAGS: (Part.FLAG, Part.FLAG_NAME),
    Misuse.INVALID_VALUE: (Part.VALUE, Part.WORD, Part.FLAG, Part.FLAG_NAME, Part.PATH),
    Misuse.UNEXPECTED_ARGUMENT: (Part.WORD, Part.PATH, Part.VALUE),
}
_NAMING = (Part.PROGRAM, Part.SUBCOMMAND, Part.FLAG, Part.FLAG_NAME)
_JOINT = re.compile(r"[=,:]")
_ASIDES = re.compile(
    r"(?i)^\w++: |[.;,(] ?(?:did you|please|try|use|run|see)\b.*|(?-i:\b(?:Run|Try|See) .*)"
)


class Support(IntEnum):
    NONE = 0
    PARTIAL = 1  # it objects without naming an argument, or names one without objecting
    FULL = 2


def support_for_misuse(
    line: str, kind: str, typed: Arguments, *, is_guessed: bool = False
) -> Support:
    if kind == Misuse.NEEDS_TERMINAL:
        return Support.FULL if _PROMPTS.search(line) else Support.NONE
    if is_about_state(line):
        return Support.NONE
    line = _POINTER.sub("", line)
    speaks_of_syntax, wants = bool(_SYNTAX.search(line)), bool(_WANTS.search(line))
    words = {word.removesuffix("s") for word in _WORD.findall(line.lower())}
    says_what = speaks_of_syntax or not words.isdisjoint(words_in("nouns", "operands"))
    if (wants and says_what) or _LACKS.search(line):
        return Support.FULL
    if kind == Misuse.MISSING_ARGUMENT and is_guessed:
        return Support(wants)
    names = speaks_of_syntax or any(_names(line, *each) for each in typed.parts.items())
    return Support(names + bool(wants or _REJECTS.search(line)))


def rejects_unnamed_part(line: str) -> bool:
    """As `Invalid argument type` does. A name that nobody typed comes from somewhere else."""
    line = _POINTER.sub("", line)
    return bool(_SYNTAX.search(line)) and not (flags_in(line) or quoted_words(line))


def is_about_state(line: str) -> bool:
    if _ELSEWHERE.search(line) and not flags_in(line):
        return True
    unknown = _UNKNOWN.search(line)
    is_missing_record = (
        unknown and unknown[1].lower() in words_in("records") and "one of" not in line
    )
    return bool(is_missing_record or _NOT_SHAPE.search(_NAMES.sub("", line)))


def _names(line: str, word: str, part: Part) -> bool:
    if part in (Part.PROGRAM, Part.PATH):  # a complaint about a file is seldom about the call
        return False
    if part not in _ARGUMENTS:  # a message also names its subcommand
        return any(f"{quote}{word}" in line for quote in "'\"`") or line.rstrip(".").endswith(
            f" {word}"
        )
    pieces = (word, *re.split("[,=:]", word))
    return any(mentions(line.lower(), piece.lower()) or piece in line.split() for piece in pieces)


def rejection(scores: dict[str, int], lines: list[str], typed: Arguments) -> tuple[str, str | None]:
    """The kind and token. `scores` has one for each kind, and the first line counts most."""
    kind = max(
        (kind for kind in scores if _is_possible(kind, lines, typed)), key=scores.__getitem__
    )
    if kind == Misuse.MISSING_ARGUMENT:
        wanted = {flag for flag in flags_in(lines[0]) if flag.lstrip("-") not in ("h", "help")}
        return kind, wanted.pop() if len(wanted) == 1 else None
    complaints = [_complaint(line, typed) for line in lines]
    for line in complaints if kind == Misuse.INVALID_VALUE else complaints[:1]:
        if token := next(_repeated(kind, line, typed), None):
            return kind, token
    value = kind in _REJECTABLE and _quoted_value(complaints[0], typed)
    return (Misuse.INVALID_VALUE, value) if value else (kind, None)


def _is_possible(kind: str, lines: list[str], typed: Arguments) -> bool:
    if kind == Misuse.NEEDS_TERMINAL:
        return any(support_for_misuse(line, kind, typed) for line in lines)
    if kind == Misuse.UNKNOWN_SUBCOMMAND:
        names = typed.playing(Part.SUBCOMMAND) + typed.playing(Part.WORD)
        return "command" in lines[0].lower() or any(mentions(lines[0], name) for name in names)
    return kind not in _REJECTABLE or any(map(typed.playing, _REJECTABLE[kind]))


def _complaint(line: str, typed: Arguments) -> str:
    """The line without its signature, its advice and the name of the command."""
    name = " ".join(typed.playing(Part.PROGRAM) + typed.playing(Part.SUBCOMMAND))
    return _ASIDES.sub("", line).replace(f"{name} ", "")


def _repeated(kind: str, line: str, typed: Arguments) -> Iterator[str | None]:
    for part in _REJECTABLE.get(kind, ()):
        words = typed.playing(part)
        for word in words[::-1] if part is Part.SUBCOMMAND else words:
            if part is Part.FLAG_NAME and mentions(line.lower(), word):
                word = f"--{word}" if f"--{word}" in typed.parts else f"-{word}"
            elif not mentions(line, word) and not (word.isdigit() and word in line.split()):
                continue
            is_about_its_value = kind == Misuse.INVALID_VALUE and word.startswith("-")
            yield typed.values.get(word) if is_about_its_value else word


def _quoted_value(line: str, typed: Arguments) -> str | None:
    """A quoted part of an argument, such as `fast` of `--set mode=fast`."""
    pieces = {piece for word in typed.parts for piece in (word, *_JOINT.split(word))}
    quoted = (word for word in quoted_words(line) if word in pieces)
    return next((word for word in quoted if typed.parts.get(word) not in _NAMING), None)
