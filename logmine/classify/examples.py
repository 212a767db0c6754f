"""Send every rule's examples through the whole rule book, so that a shadowed rule shows."""

import shlex

from msgspec import Struct
from msgspec.structs import replace

from logmine.classify.line.commands import read_line
from logmine.classify.rules.book import RuleBook, load_rulebook
from logmine.classify.rules.hits import Output, find_hits
from logmine.classify.rules.output import clean
from logmine.classify.rules.patterns import compiled
from logmine.classify.rules.schema import Example, Rule, Tier
from logmine.classify.verdicts import classify
from logmine.records.call import Call, Status
from logmine.records.verdict import Outcome, Verdict


class Problem(Struct, frozen=True):
    rule: str
    source: str
    example: str
    message: str


def check_rules(book: RuleBook) -> list[Problem]:
    """A user's rules may overrule the built-in ones, so those are checked on their own."""
    builtin = load_rulebook()
    return [
        problem
        for rule in book.rules
        for problem in check_rule(rule, builtin if rule in builtin.rules else book)
    ]


def check_rule(rule: Rule, book: RuleBook) -> list[Problem]:
    faults = []
    for example in map(_in_full, rule.examples):
        verdict = _verdict(example, rule, book)
        if verdict.rule != rule.id:
            faults.append((example, f"the example goes to {verdict.rule or 'no rule'}"))
        elif example.token is not None and verdict.token != example.token:
            faults.append((example, f"the token is {verdict.token!r}, not {example.token!r}"))
    for example in map(_in_full, rule.counter_examples):
        if _verdict(example, rule, book).rule == rule.id:
            faults.append((example, "the rule takes its counter-example"))
    return [Problem(rule.id, rule.source, example.output, message) for example, message in faults]


def _in_full(example: str | Example) -> Example:
    return Example(example) if isinstance(example, str) else example


def _verdict(example: Example, rule: Rule, book: RuleBook) -> Verdict:
    """The verdict on a failed call that printed the example."""
    program = rule.programs[0] if rule.programs else "tool"
    tool, command = "Bash", example.command
    if rule.tier is Tier.NOISE:  # it is cut out, and seldom gives the verdict
        names = read_line(command or program, "bash", book).names
        output = Output(clean(example.output), command or "", names)
        find_hits([output], book)
        cut_by = [hit.rule.id for hit in output.noise]
        return Verdict(outcome=Outcome.OK, rule=rule.id if rule.id in cut_by else None)
    if command is None and (program == "@tool" or program.startswith("mcp__")):
        tool = program if program.count("__") > 1 else f"{program}__tool"
    elif command is None:
        match = next(compiled(rule.pattern).matches(clean(example.output)), None)
        captures = match.captures if match else {}
        words = [captures[name] for name in ("token", "word") if name in captures]
        name = captures.get("program") or book.members.get(program, [program])[0]
        command = f"{name} {shlex.join(words)}"
    call = Call(id="", agent="", tool=tool, command=command, arguments=example.arguments)
    return classify(replace(call, status=Status.FAILED, output=example.output), book)
