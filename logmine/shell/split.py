"""Split a line at its operators, without a grammar.

This is exact for a flat list of commands, which most lines are, and several times faster than a
parse. It also never gives up, so it is the best reading of a broken line and of PowerShell.
"""

import re

from logmine.shell.syntax import IN_QUOTES, Chain, Node, Simple, unquote

# Every repeat is possessive and an open quote runs to the end, so both patterns are linear.
_BASH = re.compile(
    rf"""(?:[ \t\r]|\\\n)*+(?:
      (?P<comment>\#[^\n]*+)
    | (?P<redirection>\d?(?:<<<|<<-?|>>|>&|<&|>\||[<>])|&>>?)
    | (?P<operator>&&|\|\||\|&|[;&|\n])
    | (?P<plain>(?:[\w./:=,+@%*~-]++(?:[ ]++|(?=[;&|\n]|\Z)))++)  # several words at once, for speed
    | (?P<word>(?:[^ \t\r\n'"\\;&|<>()]++|{IN_QUOTES}|\\.)++(?P<open>['"].*+)?)
    | (?P<bracket>[()])
    | (?P<rest>.++)
    | \Z)""",
    re.VERBOSE | re.DOTALL,
)
_POWERSHELL = re.compile(
    r"""(?:[ \t\r]|`\r?\n)*+(?:
      (?P<comment>\#[^\n]*+|&(?!&))
    | (?P<redirection>[\d*]?(?:>>|>&|>))
    | (?P<operator>&&|\|\||[;|\n{}])
    | (?P<word>(?:@'(?:[^\n]++|\n(?!'@))*+(?:\n'@)?|@"(?:[^\n]++|\n(?!"@))*+(?:\n"@)?
        |[^ \t\r\n'"`;&|>(){}]++|'[^']*+'|"(?:[^"`]++|`.)*+"|`.)++(?P<open>['"].*+)?)
    | (?P<bracket>[()])
    | (?P<rest>.++)
    | \Z)""",
    re.VERBOSE | re.DOTALL,
)
_POWERSHELL_QUOTED = re.compile(r"""'([^']*+)'?|"((?:[^"`]++|`.)*+)"?""", re.DOTALL)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*+\+?=")
_BEFORE_A_COMMAND = frozenset(
    ("if", "then", "elif", "else", "while", "until", "do", "!", "{", "}", "fi", "done", "esac")
)
_BEFORE_NO_COMMAND = frozenset(("for", "select", "case", "function"))
_KEYWORDS = _BEFORE_A_COMMAND | _BEFORE_NO_COMMAND | {"[["}
_POWERSHELL_KEYWORDS = frozenset((
    "if", "else", "elseif", "foreach", "for", "while", "do", "switch", "try", "catch", "finally",
    "function", "param", "return", "throw",
))  # fmt: skip


def split_flat(line: str) -> Chain | None:
    """The commands of a bash line, or None if it takes a grammar to read it."""
    return _split(line, powershell=False, exact=True)


def split_roughly(line: str, *, powershell: bool = False) -> Chain:
    """The commands of any line, with keywords and brackets passed over."""
    return _split(line, powershell=powershell, exact=False) or Chain(())


def _split(line: str, *, powershell: bool, exact: bool) -> Chain | None:
    next_token = (_POWERSHELL if powershell else _BASH).match
    build = _powershell_command if powershell else _bash_command
    links: list[tuple[Node, str]] = []
    words: list[str] = []
    redirections: list[str] = []
    delimiters: list[str] = []
    redirection = ""
    start = position = depth = 0
    flawed = False
    while token := next_token(line, position):
        position, kind = token.end(), token.lastgroup
        if kind == "plain" and not redirection:
            words += token[kind].split()
        elif kind == "word" or kind == "plain":
            word, *others = token[kind].split() if kind == "plain" else (token[kind],)
            if token["open"] or "`" in word or "$(" in word:
                if exact and (token["open"] or word[0] != "'" or word.count("'") != 2):
                    return None
                flawed = flawed or bool(token["open"])
            words += others
            if not redirection:
                words.append(word)
            elif redirection in ("<<", "<<-"):
                if exact and word == unquote(word) and ("$(" in line or "`" in line):
                    return None
                delimiters.append(unquote(word))
                redirections.append("<<")
            else:
                redirections.append(redirection + word)
            redirection = ""
        elif kind == "redirection":
            redirection = token[kind]
        elif kind == "operator" or kind is None:
            operator = token["operator"] or ";"
            if exact and words and words[0] in _KEYWORDS:
                return None
            if command := build(words, start, line[start : token.start()], redirections, flawed):
                links.append((command, _JOINTS.get(operator, operator)))
            if kind is None:
                break
            while operator == "\n" and delimiters:
                position = _after_heredoc(line, position, delimiters.pop(0))
            words, redirections, redirection, start, flawed = [], [], "", position, False
        elif kind != "comment":
            if exact:
                return None
            if kind == "rest":
                words.append(token[kind])
            elif words and words[-1].endswith("=$") and _ASSIGNMENT.match(words[0]):
                words.pop()  # the command of `x=$(command)` follows
                depth += 1
                continue
            closes = token[kind] == ")" and depth > 0
            depth += (token[kind] == "(") - closes
            flawed = flawed or (bool(words) and not closes)
    return Chain(tuple(links))


_JOINTS = {"\n": ";", "|&": "|", "{": ";", "}": ";"}


def _after_heredoc(line: str, position: int, delimiter: str) -> int:
    while (end := line.find("\n", position)) >= 0:
        if line[position:end].strip("\t\r") == delimiter:
            return end + 1
        position = end + 1
    return len(line)


def _bash_command(
    words: list[str], start: int, text: str, redirections: list[str], flawed: bool
) -> Simple | None:
    first = 0
    while first < len(words) and words[first] in _BEFORE_A_COMMAND:
        first += 1
    if first == len(words) or words[first] in _BEFORE_NO_COMMAND:
        return None
    name = first
    while name < len(words) and "=" in words[name] and _ASSIGNMENT.match(words[name]):
        name += 1
    is_quoted = "'" in text or '"' in text or "\\" in text
    plain = tuple(map(unquote, words) if is_quoted else words)
    return Simple(plain[name:], start, text, plain[first:name], tuple(redirections), (), flawed)


def _powershell_command(
    words: list[str], start: int, text: str, redirections: list[str], flawed: bool
) -> Simple | None:
    called = text.lstrip().startswith("&")
    if words[1:2] == ["="]:
        words = words[2:]
    if not words or words[0].lower() in _POWERSHELL_KEYWORDS:
        return None
    if not called and not (words[0][0].isalpha() or words[0].startswith(("./", ".\\", "/", "~"))):
        return None  # an expression
    plain = tuple(_POWERSHELL_QUOTED.sub(r"\1\2", word) for word in words)
    targets = tuple(redirection.replace("$null", "/dev/null") for redirection in redirections)
    return Simple(plain, start, text, (), targets, (), flawed)
