"""The audit of a CLI or an MCP server against the contract that agents rely on."""

from logmine.analysis.reports.audit import (
    LONG_ANSWER_CHARS,
    LONG_ANSWER_LINES,
    MIN_EVIDENCE,
    Audit,
    Check,
    Example,
    Grade,
    Promise,
)
from logmine.phrasing import plural
from logmine.render.document import (
    Block,
    Calls,
    Document,
    Entries,
    Entry,
    Note,
    PageOnly,
    Paragraph,
    ShownCall,
    Span,
    Style,
    code,
    strong,
)
from logmine.render.text import one_line
from logmine.render.views.phrases import short_id, show_call, subtitle

_LONGEST_LINE = 240

_STYLES = {
    Grade.PASS: Style.GOOD,
    Grade.MOSTLY: Style.WARNING,
    Grade.FAIL: Style.BAD,
    Grade.UNSCORED: Style.MUTED,
}
# The promise, what its check examines, and what breaking it looks like.
_WORDING = {
    Promise.DISTINCT_EXIT_CODES: (
        "Exit codes tell the categories apart",
        "failure",
        "had an exit code that more often means another category",
    ),
    Promise.NONZERO_ON_FAILURE: ("A failure never exits 0", "error", "exited 0"),
    Promise.TYPED_ERRORS: ("Errors are typed JSON", "error", "had no JSON kind, type or code"),
    Promise.NO_COLOUR: ("Output has no colour codes", "output", "had colour that nobody asked for"),
    Promise.NO_PROMPTS: ("It never needs a terminal", "call", "prompted, or refused without one"),
    Promise.BRIEF_USAGE_ERRORS: (
        "A mistake gets a short answer",
        "interface error",
        f"got help of over {LONG_ANSWER_LINES} lines or {LONG_ANSWER_CHARS:,} characters",
    ),
    Promise.FLAGGED_FAILURES: ("A failure sets isError", "error", "came back as a success"),
    Promise.NO_FAULTS: ("Its own code does not fail", "call", "hit a bug in the server"),
}
_REMEDIES = {
    Promise.DISTINCT_EXIT_CODES: "Give each category an exit code of its own, such as 2 for a wrong"
    " call, so that an agent knows whether to reword it, log in or try again.",
    Promise.NONZERO_ON_FAILURE: "Exit with another status than 0, or agents go on as if it worked.",
    Promise.TYPED_ERRORS: 'Print a failure as {"error": {"kind": …, "message": …}}, at least when'
    " the call asks for JSON.",
    Promise.NO_COLOUR: "Use colour only if the output is a terminal and NO_COLOR is not set.",
    Promise.NO_PROMPTS: "Without a terminal, take a default wherever one is safe. Elsewhere fail at"
    " once, and name the flag that gives the answer.",
    Promise.BRIEF_USAGE_ERRORS: "Print the mistake and the nearest valid form, and leave the rest"
    " to --help.",
    Promise.FLAGGED_FAILURES: "Set isError: true on such results, or clients take them for data.",
    Promise.NO_FAULTS: "Mend the handler or the output schema: the fault is not the caller's.",
}
_OF_A_SERVER = (Promise.FLAGGED_FAILURES, Promise.NO_FAULTS)


def audit_document(audit: Audit) -> Document:
    title = f"Audit of {audit.tool}"
    if not audit.calls:
        nothing = f"The audit is for programs and MCP servers, and no call ran {audit.tool} as one."
        return Document([Paragraph(nothing)], title, subtitle(audit.scope))
    basis = (
        f"A line's exit status and output count as the tool's own only where it ran alone,"
        f" with no pipe or other command: {audit.alone:,} of {plural(audit.calls, 'call')}."
        " Calls that the shell could not start are left out."
    )
    entries = Entries([_entry(check, audit) for check in audit.checks], unfolded=True)
    is_server = audit.checks[0].promise in _OF_A_SERVER
    return Document(
        [entries] if is_server else [entries, Paragraph(basis)], title, subtitle(audit.scope)
    )


def _entry(check: Check, audit: Audit) -> Entry:
    evidence: list[Block] = []
    if check.promise is Promise.DISTINCT_EXIT_CODES:
        for row in audit.exit_codes:
            meanings = ", ".join(f"{name} {count:,}" for name, count in row.categories.items())
            evidence.append(Note(f"exit {row.code}: {meanings}"))
    promise, _, _ = _WORDING[check.promise]
    if check.calls:
        evidence += _example(check.calls[0], "" if check.promise in _OF_A_SERVER else "$ ")
    if check.calls and check.grade is not Grade.UNSCORED:
        evidence.insert(0, Paragraph((strong("To do: "), _REMEDIES[check.promise])))
        title = f"Calls that break the promise: {promise}"
        calls = Calls(title, check.broken, lambda: map(_shown, check.calls))
        rest = Note((f"All {check.broken:,} calls are listed by ", code("--json")))
        evidence.append(PageOnly([calls], [rest] if check.broken > 1 else []))
    label = Span(check.grade, _STYLES[check.grade])
    return Entry(label, strong(promise), _count(check, audit), evidence)


def _count(check: Check, audit: Audit) -> str:
    _, unit, breach = _WORDING[check.promise]
    examined = plural(check.examined, unit)
    if check.promise is Promise.TYPED_ERRORS and audit.json_requested:
        examined += " in calls that asked for JSON"
    if check.grade is not Grade.UNSCORED:
        return f"{check.broken:,} of {examined} {breach}."
    if check.examined >= MIN_EVIDENCE:
        return f"Too little evidence: {examined}, but no two categories that both recur."
    seen = f" {check.broken:,} {breach}." if check.broken else ""
    return f"Too little evidence: {examined}, where {MIN_EVIDENCE} are needed.{seen}"


def _example(example: Example, prompt: str) -> list[Block]:
    call = _shown(example)
    lines = [Paragraph(code(line)) for line in (prompt + call.command, call.message) if line]
    about = Note(", ".join(filter(None, [f"call {call.id}", call.about])))
    return [*lines, PageOnly([about], [about, show_call(call.id)])]


def _shown(example: Example) -> ShownCall:
    status = "" if example.exit_code is None else f"exit {example.exit_code}"
    typed, printed = (one_line(text, _LONGEST_LINE) for text in (example.command, example.output))
    return ShownCall(short_id(example.id), status, typed, printed)
