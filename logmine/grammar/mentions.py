"""Find the words of a command line in a message that repeats them."""

import re

flags_in = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*+").findall
quoted_words = re.compile(r"""(?<!\w)['"`]([^\s'"`]++)['"`]""").findall


def mentions(line: str, word: str) -> bool:
    """Whether the line holds the word, and not as a part of a longer one."""
    word = word.removeprefix("~")
    start = line.find(word) if len(word) > 1 else -1
    end = start + len(word)
    return start >= 0 and not (line[start - 1 : start].isalnum() or line[end : end + 1].isalnum())
