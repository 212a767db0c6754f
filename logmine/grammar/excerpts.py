"""Cut a long command line down to the part that matters."""

import re


def around(line: str, command: str, longest: int) -> str:
    """The line from where `command` begins, such as `git rebase`. A short line stays whole."""
    if len(line) <= longest:
        return line
    words = [re.escape(word) for word in command.split()[:3]]
    # Flags can come between the words, as in `git -C app rebase`.
    patterns = [r"[^\n;|&]{0,120}? ".join(words[:count]) for count in range(len(words), 0, -1)]
    starts = (
        re.search(rf"{opening}({pattern})(?![\w-])", line)
        for pattern in patterns
        for opening in (r"(?:^|[\n;|&(] {0,20})", r"(?<![\w.-])")
    )
    start = next((found.start(1) for found in starts if found), 0)
    end = start + longest
    return ("… " if start else "") + line[start:end] + (" …" if end < len(line) else "")
