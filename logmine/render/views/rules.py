"""The rules in force."""

from msgspec import Struct

from logmine.phrasing import plural
from logmine.records.verdict import Category
from logmine.render.document import Block, Column, Document, Note, Paragraph, Table, code, to_paste


class ListedRule(Struct, frozen=True, kw_only=True):
    id: str
    category: Category
    kind: str
    tier: str
    programs: tuple[str, ...]
    pattern: str
    source: str


class RuleFiles(Struct, frozen=True, kw_only=True):
    file: str | None  # the user's rules, if there are any
    default_file: str  # where logmine looks for them


class RuleList(RuleFiles, frozen=True, kw_only=True):
    fingerprint: str
    rules: list[ListedRule]


class CheckedRules(RuleFiles, frozen=True, kw_only=True):
    rules: int
    examples: int
    without_examples: list[str]


def rules_document(book: RuleList) -> Document:
    table = Table(
        [Column("rule"), Column("category"), Column("kind")],
        [[rule.id, rule.category, rule.kind] for rule in book.rules],
    )
    patterns = Note(("With their patterns: ", to_paste("logmine rules list --json")))
    return Document([table, _whose(book), patterns], plural(len(book.rules), "rule"))


def checked_document(book: CheckedRules) -> Document:
    counts = f"{plural(book.rules, 'rule')} give all {plural(book.examples, 'example')}"
    blocks: list[Block] = [Paragraph(f"{counts} the right verdict."), _whose(book)]
    if book.without_examples:
        names = ", ".join(book.without_examples)
        blocks.append(Note(f"These rules have no example to check: {names}", warning=True))
    return Document(blocks)


def _whose(book: RuleFiles) -> Block:
    if book.file:
        return Paragraph(("Your own rules are in ", code(book.file)))
    return Paragraph(("All are built in. Your own can go in ", code(book.default_file)))
