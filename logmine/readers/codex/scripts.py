"""The tools that a code-mode script calls, and what it printed for each. Nothing is run."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from logmine.readers.codex.results import Chunk, printed_chunk, without_banner
from logmine.readers.loose import embedded, exit_code, sequence

_TOKEN = re.compile(
    r"""//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"""
    r"""|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`(?:[^`\\]++|\\.)*+`?"""
    r"""|[\w$]++|\S""",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "\n": ""}
_INTERPOLATION = re.compile(r"(?<!\\)\$\{")
_MOST_ARGUMENT_TOKENS = 200
_SHORTEST_LABEL = 2

# What a script prints beside an output, such as `SESSION_ID=7` or `[exit code: 1]`.
_NOTE = re.compile(
    r"(?i)\W{0,8}(?:(?P<session>session)|exit)[ _]?(?:id|code|status)?\W{1,3}?"
    r"(?:(?P<number>-?\d{1,10})|undefined|null)\W{0,8}"
)
_LABELLED_EXIT = re.compile(r"(?i)\bexit\w*[ =:]{1,3}(-?\d{1,10})\b")
_PRINTS_OUTPUT = re.compile(r"\boutput\b|stringify|text\((?:await |\w+\))")


class ToolUse(Struct, frozen=True):
    """`tools.NAME(…)`. An argument that the script computes is left out."""

    tool: str
    arguments: dict[str, str]


def tool_uses(script: str) -> list[ToolUse]:
    tokens = _tokens(script)
    constants: dict[str, str] = {}
    uses = []
    for index, token in enumerate(tokens):
        if token == "const" and tokens[index + 2 : index + 3] == ["="]:
            name, _, *value = tokens[index + 1 : index + 6]
            constants.pop(name, None)
            whole = value[1:] not in (["+"], ["."])
            if value and whole and (literal := _literal(value[0])) is not None:
                constants[name] = literal
        elif token == "tools" and tokens[index + 1 : index + 4 : 2] == [".", "("]:
            inside = tokens[index + 4 : index + 4 + _MOST_ARGUMENT_TOKENS]
            uses.append(ToolUse(tokens[index + 2], _arguments(inside, constants)))
    return uses


@lru_cache(maxsize=1)
def _printed_labels(script: str) -> tuple[str, ...]:
    """How the lines start that a script prints itself: `--- part ` for `--- part ${i}`."""
    tokens = _tokens(script[script.find("text(") :])
    strings = (b for a, b in pairwise(tokens) if a in ("(", "+") and b[0] in "\"'`")
    parts = (part for each in strings for part in _ESCAPE.sub(_unescaped, each[1:-1]).split("\n"))
    starts = (part.partition("${")[0] for part in parts)
    return tuple(start for start in starts if len(start.strip()) >= _SHORTEST_LABEL)


def _tokens(script: str) -> list[str]:
    return [token for token in _TOKEN.findall(script) if not token.startswith(("//", "/*"))]


def _arguments(tokens: list[str], constants: dict[str, str]) -> dict[str, str]:
    """An object literal's plain properties, or a lone string under the name `input`."""
    properties = _properties(tokens[1:]) if tokens[:1] == ["{"] else [["input", ":", *tokens[:1]]]
    arguments = {}
    for parts in properties:
        if len(parts) == 1 or (len(parts) == 3 and parts[1] == ":"):
            value = constants.get(parts[-1], _literal(parts[-1]))
            if value is not None:
                arguments[parts[0].strip("\"'")] = value
    return arguments


def _properties(tokens: list[str]) -> list[list[str]]:
    properties: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token in ("{", "[", "(")) - (token in ("}", "]", ")"))
        if depth < 0:
            break
        if token == "," and depth == 0:
            properties.append([])
        else:
            properties[-1].append(token)
    return properties


def _literal(token: str) -> str | None:
    if token[0].isdigit() or token == "true":
        return token.replace("_", "")
    if token[0] not in "\"'`" or (token[0] == "`" and _INTERPOLATION.search(token)):
        return None
    units = _ESCAPE.sub(_unescaped, token[1:-1])
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins pairs


def _unescaped(escape: re.Match[str]) -> str:
    digits = escape[1] or escape[2]
    return chr(int(digits, 16)) if digits else _ESCAPED.get(escape[3], escape[3])


@dataclass
class Printout:
    source: str
    blocks: list[str]

    def chunks(self, count: int) -> list[Chunk] | None:
        """One chunk for each of `count` uses. None if the text cannot be paired off with them."""
        blocks = list(map(without_banner, self.blocks))
        results = [chunk for block in blocks for chunk in _results_in(block)]
        if len(results) == count:
            return results
        if not _PRINTS_OUTPUT.search(self.source):
            return None
        if count == 1:
            return None if results else [self._chunk("\n".join(blocks))]
        for pieces in (self._with_notes(blocks), self._under_labels(blocks)):
            if len(pieces) == count:
                return [next(iter(_results_in(each)), None) or self._chunk(each) for each in pieces]
        return None

    def _with_notes(self, blocks: list[str]) -> list[str]:
        pieces: list[str] = []
        for block in blocks:
            if pieces and self._note(block):
                pieces[-1] += f"\n{block}"
            else:
                pieces.append(block)
        return pieces

    def _under_labels(self, blocks: list[str]) -> list[str]:
        labels = _printed_labels(self.source)
        pieces: list[list[str]] = []
        for line in "\n".join(blocks).lstrip().split("\n"):
            if line.startswith(labels) and not self._note(line):
                pieces.append([line])
            elif pieces:
                pieces[-1].append(line)
            else:
                return []
        return list(map("\n".join, pieces))

    def _chunk(self, piece: str) -> Chunk:
        """The output without the script's own lines, and with what they say of the command."""
        lines = piece.split("\n")
        code = process = None
        if lines[0].startswith(_printed_labels(self.source)) and not self._note(lines[0]):
            labelled = _LABELLED_EXIT.search(lines.pop(0))
            code = exit_code(labelled[1]) if labelled and "exit_code" in self.source else None
        for end in (0, -1):
            while lines and (note := self._note(lines[end])):
                del lines[end]
                if note["session"]:
                    process = note["number"]
                else:
                    code = exit_code(note["number"])
        return Chunk("\n".join(lines), code, process)

    def _note(self, line: str) -> re.Match[str] | None:
        note = _NOTE.fullmatch(line)
        field = ".session_id" if note and note["session"] else ".exit_code"
        return note if note and field in self.source else None


def _results_in(block: str) -> list[Chunk]:
    value = embedded(block) if block.startswith(("{", "[")) else None
    return list(filter(None, map(printed_chunk, sequence(value) or [value])))
