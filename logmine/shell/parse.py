"""Turn a command line into its syntax, with tree-sitter wherever it takes a grammar."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from logmine.shell.split import split_flat, split_roughly
from logmine.shell.syntax import NOTHING, Chain, If, Loop, Maybe, Node, Not, Simple, unquote

if TYPE_CHECKING:
    from tree_sitter import Node as Tree
    from tree_sitter import Parser

MAX_NESTING = 24
# The grammar's scanner keeps open heredocs in a small fixed buffer, and its recovery from
# errors is quadratic in the brackets left open.
MAX_HEREDOCS = 16
MAX_BRACKETS = 2000

_OPERATORS = {"&&": "&&", "||": "||", "|": "|", "|&": "|", "&": "&"}
_JOINED = frozenset(("list", "pipeline", "redirected_statement"))
_SIMPLE = frozenset((
    "command", "declaration_command", "unset_command", "test_command", "variable_assignment",
    "variable_assignments",
))  # fmt: skip
_COMPOUND = frozenset((
    "subshell", "compound_statement", "do_group", "if_statement", "for_statement",
    "c_style_for_statement", "while_statement", "case_statement", "function_definition",
    "negated_command",
))  # fmt: skip
_STATEMENTS = _JOINED | _SIMPLE | _COMPOUND
_SUBSTITUTIONS = frozenset(("command_substitution", "process_substitution"))
# Valid bash that the grammar rejects: `<<'EOF' 2>&1 | tail`.
_MERGE_AFTER_HEREDOC = re.compile(r"""(<<-? ?['"]?\w{1,40}['"]?) 2>&1""")
# The grammar takes the brace of `! { a; }` for the name of a command.
_NEGATED_GROUP = re.compile(r"! \{\s")


def parse(line: str, shell: str = "bash") -> Node:
    """Never fails: a line that is broken or past a limit gets a rough reading."""
    if shell == "powershell":
        return split_roughly(line, powershell=True)
    if (flat := split_flat(line)) is not None:
        return flat
    if _suits_the_grammar(line):
        source = _MERGE_AFTER_HEREDOC.sub(r"\1", line).encode(errors="replace")
        root = _parser().parse(source).root_node
        if not root.has_error:
            return _chain(root.children, 0)
    return split_roughly(line)


def _suits_the_grammar(line: str) -> bool:
    return (
        line.count("<<") <= MAX_HEREDOCS
        and sum(map(line.count, "({[")) <= MAX_BRACKETS
        and not _NEGATED_GROUP.search(line)
    )


@cache
def _parser() -> Parser:
    import tree_sitter_bash
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_bash.language()))


def _text(tree: Tree) -> str:
    return (tree.text or b"").decode(errors="replace")


def _chain(trees: list[Tree], depth: int) -> Chain:
    """Lay lists and pipelines out flat, as the grammar nests them wrongly around redirections."""
    links: list[tuple[Node, str]] = []
    pending = trees[::-1] if depth < MAX_NESTING else []
    while pending:
        tree = pending.pop()
        kind = tree.type
        if kind in _JOINED:
            pending += tree.children[::-1]
        elif kind in _SIMPLE:
            links.append((_simple(tree, depth), ";"))
        elif kind in _COMPOUND:
            links.append((_compound(tree, depth + 1), ";"))
        elif not links:
            continue
        elif kind in _OPERATORS:
            links[-1] = links[-1][0], _OPERATORS[kind]
        elif kind.endswith("_redirect"):
            links[-1] = _redirected(links[-1][0], tree, depth), links[-1][1]
            if kind == "heredoc_redirect":  # it holds the rest of its line
                pending += tree.children[::-1]
    return Chain(tuple(links))


def _redirected(node: Node, redirect: Tree, depth: int) -> Node:
    if redirect.type == "heredoc_redirect":
        written, words = "<<", redirect.children_by_field_name("argument")
        expanded = [child for child in redirect.children if child.type == "heredoc_body"]
    else:
        # The grammar takes the arguments after a redirection for more of its targets.
        words = redirect.children_by_field_name("destination")[1:]
        size = (words[0].start_byte if words else redirect.end_byte) - redirect.start_byte
        written = (redirect.text or b"")[:size].decode(errors="replace").replace(" ", "")
        expanded = [redirect]
    if not isinstance(node, Simple):
        return Chain(((node, ";"),), (written,))
    return replace(
        node,
        words=(*node.words, *_dash_before(redirect), *(unquote(_text(word)) for word in words)),
        text=f"{node.text} {written}",
        redirections=(*node.redirections, written),
        substitutions=node.substitutions + _substitutions(expanded, depth),
    )


def _dash_before(redirect: Tree) -> list[str]:
    """The grammar skips the lone dash of `-F - <<EOF` and of `-F - 2>&1`."""
    whole, before = redirect.parent, redirect.prev_sibling
    if not (whole and before) or redirect.start_byte - before.end_byte < len(" - "):
        return []
    gap = slice(before.end_byte - whole.start_byte, redirect.start_byte - whole.start_byte)
    return ["-"] * (whole.text or b"")[gap].count(b"-")


def _simple(tree: Tree, depth: int) -> Simple:
    text, kind = _text(tree), tree.type
    words: list[str] = []
    assignments: list[str] = []
    if kind == "test_command":
        words = [unquote(word) for word in text.split()]
    else:
        for child in [tree] if kind == "variable_assignment" else tree.children:
            part = child.type
            if part == "variable_assignment" and not words:
                assignments.append(unquote(_text(child)))
            elif not part.endswith("_redirect") and part != "comment":
                words.append(unquote(_text(child)))
    inner = _substitutions([tree], depth) if "(" in text or "`" in text else ()
    return Simple(tuple(words), tree.start_byte, text, tuple(assignments), (), inner)


def _substitutions(trees: list[Tree], depth: int) -> tuple[Node, ...]:
    found = []
    pending = trees[::-1]
    while pending:
        tree = pending.pop()
        if tree.type in _SUBSTITUTIONS:
            found.append(_chain(tree.children, depth + 1))
        else:
            pending += tree.named_children[::-1]
    return tuple(found)


def _compound(tree: Tree, depth: int) -> Node:
    children = tree.children
    match tree.type:
        case "negated_command":
            return Not(_chain(children, depth))
        case "if_statement":
            return _branches(children, depth)
        case "function_definition":
            name = tree.child_by_field_name("name")
            return Maybe(_chain(children, depth), _text(name) if name else "")
        case "case_statement":
            arms = [arm for arm in children if arm.type == "case_item"]
            return Chain(tuple((Maybe(_chain(arm.children, depth)), ";") for arm in arms))
        case "while_statement":
            return Loop(_chain(children, depth))
        case "for_statement" | "c_style_for_statement":
            values = _substitutions(tree.children_by_field_name("value"), depth)
            body = Loop(_chain(tree.children_by_field_name("body"), depth))
            return Chain(((Simple((), tree.start_byte, "", (), (), values), ";"), (body, ";")))
    return _chain(children, depth)


def _branches(trees: list[Tree], depth: int) -> Node:
    """`if` or `elif`, with all the clauses that follow it."""
    kinds = [tree.type for tree in trees]
    if "then" not in kinds or depth >= MAX_NESTING:
        return NOTHING
    then = kinds.index("then")
    clauses = [tree for tree in trees if tree.type in ("elif_clause", "else_clause")]
    otherwise: Node = NOTHING
    if clauses and clauses[0].type == "elif_clause":
        otherwise = _branches(clauses[0].children + clauses[1:], depth + 1)
    elif clauses:
        otherwise = _chain(clauses[0].children, depth)
    return If(_chain(trees[:then], depth), _chain(trees[then:], depth), otherwise)
