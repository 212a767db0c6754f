"""What a failed call asked for, and what its message said, whatever the values were."""

import re
from collections.abc import Collection

from logmine.grammar.words import TEXT, is_flag, shape_of
from logmine.records.cause import BLANK
from logmine.records.verdict import Judgement, Misuse

_LONGEST_MESSAGE = 240  # which also bounds the work of the patterns below
_MOST_PIECES = 24  # of a template. What follows is detail, which versions word differently.
_QUOTED = r"""(?<!\w)(?:'[^']*'|"[^"]*"|`[^`']*[`']|\u2018[^\u2019]*\u2019)(?!\w)"""
_WORD = r"""[^\s'"`()\[\]{}<>,;=]*[^\s'"`()\[\]{}<>,;=:.!?]"""
_PIECE = re.compile(f"({_QUOTED}|{_WORD})")
_VARYING = re.compile(r"[\d/\\@]|\w\.\w")  # numbers, ids, paths, addresses and file names
_SIGNATURE = re.compile(r"^[\w./ -]{1,40}: (?=error: )")  # it differs with how a program is started
_HTTP_STATUS = re.compile(r"[45]\d\d")
_BLANKS = re.compile(rf"[^\w{BLANK}]*{BLANK}\W*")


def misuse_of(
    subcommand: str, error: Judgement, parameters: Collection[str] | None
) -> tuple[str, str, str]:
    """The subcommand, kind and token of an interface error. `parameters` is None for a program."""
    kind, token = error.kind or "", error.token or ""
    if parameters is not None and kind == Misuse.UNKNOWN_SUBCOMMAND:
        return "", kind, subcommand  # the server lacks this tool
    if token.partition(".")[0] in (parameters or ()):
        return subcommand, kind, token  # `filter.state` is no file
    is_text = kind == Misuse.UNKNOWN_FLAG and token.startswith("-") and not is_flag(token)
    shape = shape_of(token)
    return subcommand, kind, TEXT if is_text and shape == token else shape  # `- a list item`


def pieces_of(message: str) -> list[str]:
    """Its words and quotations at the odd places, and what lies between them at the even."""
    return _PIECE.split(" ".join(message[:_LONGEST_MESSAGE].split()))


def template_of(message: str, typed: Collection[str] | None) -> str:
    """Without numbers, paths and, if the `typed` words are given, quotations and those words."""

    def varies(piece: str) -> bool:
        if piece[0] in "'\"`\u2018" and not is_json:
            return (typed is not None and piece[1:3] != "--") or "/" in piece
        is_status = typed is not None and _HTTP_STATUS.fullmatch(piece)
        return piece in (typed or ()) or bool(_VARYING.search(piece) and not is_status)

    pieces, is_json = pieces_of(_SIGNATURE.sub("", message)), message.startswith("{")
    pieces[1::2] = [BLANK if varies(piece) else piece for piece in pieces[1::2]]
    return "".join(pieces_of(_BLANKS.sub(f" {BLANK} ", "".join(pieces)))[:_MOST_PIECES]).strip()
