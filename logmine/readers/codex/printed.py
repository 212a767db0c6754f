"""Share what a code-mode script printed among the tools that it used."""

from __future__ import annotations

import re
from dataclasses import dataclass

from logmine.readers.codex.javascript import printed_labels
from logmine.readers.codex.results import Chunk, printed_chunk, without_banner
from logmine.readers.loose import embedded, exit_code, sequence

# What a script prints beside an output, such as `SESSION_ID=7` or `[exit code: 1]`.
_NOTE = re.compile(
    r"(?i)\W{0,8}(?:(?P<session>session)|exit)[ _]?(?:id|code|status)?\W{1,3}?"
    r"(?:(?P<number>-?\d{1,10})|undefined|null)\W{0,8}"
)
_LABELLED_EXIT = re.compile(r"(?i)\bexit\w*[ =:]{1,3}(-?\d{1,10})\b")
_PRINTS_OUTPUT = re.compile(r"\boutput\b|stringify|text\((?:await |\w+\))")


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
        labels = printed_labels(self.source)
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
        if lines[0].startswith(printed_labels(self.source)) and not self._note(lines[0]):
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
