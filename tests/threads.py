"""Random sessions of odd calls, for the properties in the tests and for fuzz/threads.py."""

import json
from datetime import timedelta

import logmine
from tests.builder import START, Log

LAUNCHERS = (
    *[""] * 6, "time ", "sudo -u a ", "env A=1 ", "A=1 ", "timeout 5 ", "uv run ", "npx ", "xargs ",
    "time env nice ", "python -m ",
)  # fmt: skip
PROGRAMS = (
    *["tix", "git", "npm"] * 3, "cat", "grep", "python", "python3", "make", "cd", "./run.sh", '""',
    "$TOOL", '"$@"', "$(which tix)", "",
)  # fmt: skip
WORDS = (
    "show", "view", "list", "run", "status", "typecheck", "T-1", "src/a.py", "../app", "--json",
    "--team=a", "-C", "-", "--", "--help", '""', "' '", "$X", "*.md", "é", "--=", "'it'\\''s'",
)  # fmt: skip
SHAPES = (
    *["{0}"] * 6, "{0} 2>&1 | head", "{0} && {1}", "{0}; {1}", "{0} || {1}", "{0} | {1}",
    "cd app && {0}", "for X in a b; do {0}; done", "bash -c '{0}'", "X=$({0}); {1}",
    "{0} <<EOF\ntext\nEOF", "{0} &", "{0} '", "TOOL=tix; {0}",
)  # fmt: skip
REWRITES = ("rtk {0}", "rtk read {2}", "{1}", "cd /tmp && {0}", "true", "")
ERRORS = (
    "error: unrecognized subcommand '{word}'\n\n  tip: a similar subcommand exists: 'view'",
    "error: unexpected argument '{word}' found\n\nUsage: {program} [OPTIONS] <COMMAND>",
    "error: unexpected argument '{word}' found\n\nUsage: rtk {program} [OPTIONS]",
    "git: '{program} {word}' is not a git command. See 'git --help'.",
    "usage: {program} [-h]\n{program}: error: the following arguments are required: {word}",
    "{program}: error: argument command: invalid choice: '{word}' (choose from 'list', 'view')",
    "Error: unknown flag: {word}",
    'npm error Missing script: "{word}"',
    "bash: line 1: {program}: command not found",
    "bash: line 1: rtk: command not found",
    "{program}: {word}: No such file or directory",
    "rtk: {word}: Permission denied",
    "bash: unexpected EOF while looking for matching `''",
    "HTTP 401: Bad credentials. Run `{program} login` first.",
    "Traceback (most recent call last):\nModuleNotFoundError: No module named '{word}'",
    "",
)
TOOL_ERRORS = (
    "File does not exist.",
    "<tool_use_error>File has not been read yet. Read it first.</tool_use_error>",
    "<tool_use_error>InputValidationError: The required parameter `` is missing</tool_use_error>",
    "MCP error -32602: Invalid arguments: id: expected number, received string",
    "The user doesn't want to proceed with this tool use.",
)


def random_session(name, random):
    """Its calls are alike enough for later ones to look like retries of earlier ones."""
    log = Log(name, start=START + timedelta(days=random.randrange(20)))
    programs, words = random.sample(PROGRAMS, 3), random.sample(WORDS, 5)
    for _ in range(random.randint(1, 8)):
        if random.random() < 0.8:
            _add_command(log, random, programs, words)
        else:
            _add_tool_call(log, random, random.choice(words))
    for record in log.records if random.random() < 0.2 else ():
        if random.random() < 0.5:
            del record["timestamp"]
    return log


def _add_command(log, random, programs, words):
    program, word, call_id = random.choice(programs), random.choice(words), log.next_id()
    first, second = (
        random.choice(LAUNCHERS) + " ".join([*start, *random.sample(words, random.randrange(3))])
        for start in ((program, word), (random.choice(programs),))
    )
    line = random.choice(SHAPES).format(first, second)
    log.request(call_id, "Bash", {"command": line})
    if random.random() < 0.25:
        rewritten = random.choice(REWRITES).format(line, second, word)
        answer = {"hookSpecificOutput": {"updatedInput": {"command": rewritten}}}
        hook = {"type": "hook_success", "hookEvent": "PreToolUse", "toolUseID": call_id}
        log.add("attachment", attachment=hook | {"stdout": json.dumps(answer)})
    error = random.choice(ERRORS).format(program=program.strip("\"'"), word=word.strip("\"'"))
    if exit := random.choice((0, 0, 0, 1, 2, 127)):
        log.result(call_id, f"Exit code {exit}\n{error}", error=True)
    elif random.random() < 0.9:
        log.result(call_id, random.choice(("", "done", error)))


def _add_tool_call(log, random, word):
    call_id, fails = log.next_id(), random.random() < 0.5
    tool = random.choice(("Read", "Edit", "mcp__desk__get", "mcp__desk__", "Bash"))
    log.request(call_id, tool, random.choice(({}, {"file_path": word}, {"id": word, "": None})))
    log.result(call_id, random.choice(TOOL_ERRORS) if fails else "done", error=fails)
    if not fails and tool != "Bash":
        del log.records[-1]["message"]["content"][0]["is_error"]  # as the client leaves it out


def ask_everything(db):
    """Run each command that reads a store, and lay out its answer. It may have no data."""
    export = db.with_name("tool.parquet")
    questions = [logmine.report, logmine.suggest, logmine.errors]
    answers = [lambda ask=ask: ask(db=db) for ask in questions]
    for tool in ("tix", "git", "Bash", "mcp__desk"):
        answers += [
            lambda ask=ask, tool=tool: ask(tool, db=db) for ask in [*questions, logmine.audit]
        ]
        answers += [
            lambda tool=tool: logmine.compare(tool, at=START + timedelta(days=10), db=db),
            lambda tool=tool: logmine.export(export, tool=tool, force=True, db=db),
        ]
    failed = logmine.sql("SELECT id FROM calls WHERE outcome = 'error' ORDER BY id LIMIT 3", db=db)
    answers += [lambda id=id: logmine.show(id, db=db) for id in failed["id"]]
    answered = 0
    for answer in answers:
        try:
            result = answer()
        except logmine.LogmineError as error:
            if error.kind is not logmine.ErrorKind.NO_DATA:
                raise
        else:
            answered += all([repr(result), result.to_json(), result.to_html()])
    return answered
