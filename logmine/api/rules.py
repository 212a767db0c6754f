"""List the rules in force, and check them against their own examples."""

from shlex import quote

from logmine.api.result import Result
from logmine.api.selection import checking_arguments
from logmine.api.sources import Location
from logmine.classify import examples
from logmine.classify.rules.book import load_rulebook
from logmine.failure import ErrorKind, LogmineError
from logmine.ingestion.fingerprints import verdicts_fingerprint
from logmine.render.text import one_line
from logmine.render.views.rules import (
    CheckedRules,
    ListedRule,
    RuleList,
    checked_document,
    rules_document,
)
from logmine.store.locations import default_rules_path, rules_path


@checking_arguments
def list_rules(*, rules: Location | None = None) -> Result:
    """Every rule in force: the user's own, then the built-in ones.

    Args:
        rules: A rules file. The default is `LOGMINE_RULES`, else the user's `rules.toml`.
    """
    file = rules_path(rules)
    fingerprint = verdicts_fingerprint(file)
    listed = [
        ListedRule(**{name: getattr(rule, name) for name in ListedRule.__struct_fields__})
        for rule in load_rulebook(file).rules
    ]
    found = RuleList(
        file=str(file) if file else None,
        default_file=str(default_rules_path()),
        fingerprint=fingerprint,
        rules=listed,
    )
    return Result(found, rules_document, {"rules": rules})


@checking_arguments
def check_rules(*, rules: Location | None = None) -> Result:
    """Send every rule's examples through all the rules, and raise `LogmineError` on a mistake."""
    file = rules_path(rules)
    verdicts_fingerprint(file)  # a missing file is reported as every other command reports it
    book = load_rulebook(file)
    if problems := examples.check_rules(book):
        message = "\n".join(
            f"{each.source}: rule {each.rule}: {each.message}: {one_line(each.example, 100)}"
            for each in problems
        )
        hint = "logmine rules list" + (f" --rules {quote(str(file))}" if file else "")
        raise LogmineError(ErrorKind.RULES, "failed_example", message, hint)
    checked = CheckedRules(
        file=str(file) if file else None,
        default_file=str(default_rules_path()),
        rules=len(book.rules),
        examples=sum(len(rule.examples) + len(rule.counter_examples) for rule in book.rules),
        without_examples=[rule.id for rule in book.rules if not rule.examples],
    )
    return Result(checked, checked_document)
