"""A call's output as the rules see it."""

import re

MAX_OUTPUT = 64_000
MAX_EVIDENCE = 300

ESCAPE = r"\x1b(?:\[[0-9;?]*[ -/]*[@-~]|\][^\x07\x1b\n]*\x07?|[()][0-9A-B]|\\)"
_ESCAPES = re.compile(ESCAPE)
_ERASING = re.compile("\b{2,}+")
_CURLY_QUOTES = {"\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"'}
_FRAME = " \t│┃|\u203a\u2009"


def clean(output: str) -> bytes:
    """Remove colours, and make quotes and line ends plain."""
    if len(output) > MAX_OUTPUT:
        output = f"{output[: MAX_OUTPUT // 2]}\n{output[-MAX_OUTPUT // 2 :]}"
    if "\x1b" in output:
        output = _ESCAPES.sub("", output)
    if "\r" in output:
        output = output.replace("\r\n", "\n").replace("\r", "\n")
    if "\b" in output:  # a spinner draws over its own line
        output = _ERASING.sub("\n", output)
    if not output.isascii():
        for curly, plain in _CURLY_QUOTES.items():
            output = output.replace(curly, plain)
    if output.startswith(("{", "time=", "level=")):  # a message inside JSON or logfmt
        output = output.replace('\\"', "'")
    return output.encode(errors="replace")


def line_at(data: bytes, offset: int) -> str:
    line = data[offset : offset + MAX_EVIDENCE].partition(b"\n")[0]
    return line.decode(errors="ignore").strip(_FRAME)
