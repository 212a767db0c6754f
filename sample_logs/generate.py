"""Write synthetic Claude Code logs of a CLI and an MCP server. README.md gives the counts."""

from __future__ import annotations

import argparse
import json
import string
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from random import Random

from server import ToolCall, server_sessions

SEED = 20260429
USAGE_ERROR = 2  # clap's exit status
MODELS = ("claude-opus-4-6", "claude-sonnet-4-6")
VERSIONS = ("2.1.87", "2.1.89", "2.1.89")
PROJECTS = (
    "/home/dev/shop",
    "/home/dev/billing",
    "/home/dev/shop",
    "/home/dev/infra",
    "/home/dev/docs",
)
TEAMS = ("ENG", "OPS", "WEB")
STATES = ("todo", "started", "done")
VERBS = ("Fix", "Speed up", "Document", "Test", "Simplify", "Monitor")
THINGS = ("the login form", "invoice export", "the search index", "webhook retries", "the cache")
REMARKS = ("Reproduced on main", "Fixed in the last commit", "Waiting for the release")

# Each subcommand's summary, positional arguments and flags, before the fix.
COMMANDS = {
    "list": ("List issues", "", "--team <TEAM>,--state <STATE>,--limit <LIMIT>,--all,--json,--csv"),
    "search": ("Search issues by text", "<QUERY>", "--json,--csv"),
    "view": ("Show one issue", "<ID>", "--json"),
    "create": ("Create an issue", "<TITLE>", "--team <TEAM>,--label <LABEL>"),
    "update": ("Change an issue", "<ID>", "--state <STATE>,--label <LABEL>"),
    "comment": ("Comment on an issue", "<ID> <BODY>", ""),
    "relate": ("Relate two issues", "<FROM> <TYPE> <TO>", ""),
    "labels": ("List labels", "", ""),
}
# Rare wishes, which agents drop at once. None is near enough to a real name to get a tip from clap.
RARE_FLAGS = (
    "list --sort updated", "list --project web", "list --cycle current", "list --mine",
    "list --overdue", "search {title} --archived", "search {title} --fuzzy", "view {id} --raw",
    "view {id} --web", "view {id} --children", "create {title} --due friday",
    "create {title} --draft", "update {id} --points 3", "update {id} --cycle next",
    "comment {id} {remark} --notify",
)  # fmt: skip
RARE_VERBS = ("subscribe", "pin", "snooze")
CONFLICTS = ("list --json --csv", "list --all --limit 50", "search {title} --json --csv")


@dataclass(frozen=True)
class Call:
    command: str
    output: str
    status: int = 0
    cancels: tuple[str, ...] = ()  # the commands issued with it, which its failure stops


Story = list[Call]


class Stories:
    """What an agent types for one purpose, and what comes back."""

    def __init__(self, name: str, random: Random) -> None:
        self.name, self.random = name, random
        self.issues = 100

    def blanks(self) -> dict[str, str]:
        """Fresh issue numbers keep one story from looking like the sequel of another."""
        team, choose = self.random.choice(TEAMS), self.random.choice
        self.issues += 2
        return {
            "id": f"{team}-{self.issues}",
            "other": f"{team}-{self.issues + 1}",
            "team": team,
            "elsewhere": TEAMS[TEAMS.index(team) - 1],
            "state": choose(STATES),
            "title": f'"{choose(VERBS)} {choose(THINGS)}"',
            "remark": f'"{choose(REMARKS)}"',
        }

    def ok(self, arguments: str, blanks: dict[str, str]) -> Call:
        row = "{id}  {state}  " + blanks["title"].strip('"')
        outputs = {
            "create": "Created {id}",
            "update": "Updated {id}",
            "comment": "Commented on {id}",
            "relate": "Related {id} and {other}",
            "labels": "bug\nchore\nfeature",
        }
        output = outputs.get(arguments.split()[0], row)
        if "--json" in arguments:
            output = '[{{"id":"{id}","state":"{state}","title":{title}}}]'
        return Call(f"{self.name} {arguments}".format(**blanks), output.format(**blanks))

    def routine(self) -> Story:
        arguments = self.random.choice((
            "list --team {team}", "list --state {state} --limit 20", "list --json | head -5",
            "search {title}", "view {id}", "view {id}", "view {id} --json | jq -c .",
            "create {title} --team {team}", "update {id} --state {state}", "comment {id} {remark}",
            "relate {id} blocks {other}",
        ))  # fmt: skip
        return self.accepted(arguments)

    def accepted(self, arguments: str) -> Story:
        return [self.ok(arguments, self.blanks())]

    def failure(self, typed: str, message: str, status: int, *then: str) -> Story:
        blanks = self.blanks()
        failed = Call(f"{self.name} {typed}".format(**blanks), message.format(**blanks), status)
        return [failed, *(self.ok(arguments, blanks) for arguments in then)]

    def misuse(
        self, typed: str, message: str, then: str | None, status: int = USAGE_ERROR
    ) -> Story:
        """An interface error. Some agents read the help next, and a few had read it before."""
        story = self.failure(typed, message, status, *([then] if then else []))
        luck = self.random.random()
        if luck < 0.35:
            story.insert(0 if luck < 0.05 else 1, self.help(typed.split()[0]))
        return story

    def unknown_verb(self, verb: str, then: str | None = None) -> Story:
        message = clap_error(f"unrecognized subcommand '{verb}'", f"{self.name} <COMMAND>")
        return self.misuse(f"{verb} {{id}}", message, then)

    def unknown_flag(self, typed: str, then: str | None) -> Story:
        subcommand, *words = typed.split()
        flag = next(word for word in words if word.startswith("--"))
        positionals = COMMANDS[subcommand][1]
        tip = f"\n\n  tip: to pass '{flag}' as a value, use '-- {flag}'" if positionals else ""
        usage = f"{self.name} {subcommand} {'[OPTIONS] ' * (words[0] == flag)}{positionals}"
        return self.misuse(
            typed, clap_error(f"unexpected argument '{flag}' found{tip}", usage), then
        )

    def rare_flag(self, typed: str) -> Story:
        return self.unknown_flag(typed, typed.partition(" --")[0])

    def conflict(self, typed: str) -> Story:
        subcommand = typed.split()[0]
        _, positionals, flags = COMMANDS[subcommand]
        first, second = (flag for flag in flags.split(",") if flag.split()[0] in typed.split())
        first, second = sorted((first, second), key=lambda flag: typed.index(flag.split()[0]))
        problem = f"the argument '{first}' cannot be used with '{second}'"
        message = clap_error(problem, f"{self.name} {subcommand} {first} {positionals}")
        return self.misuse(typed, message, typed.rpartition(" --")[0])

    def relation(self, typed: str, rejected: str, then: str) -> Story:
        message = (
            f'Error: Unknown relation type "{rejected}". Available: blocks, blocked-by, related'
        )
        return self.misuse(f"relate {typed}", message, f"relate {then}", status=1)

    def label(self) -> Story:
        label = self.random.choice(("backend", "tech-debt", "urgent", "perf", "security"))
        typed, message = "update {id} --label ", f'Error: Label "{label}" not found'
        return self.failure(typed + label, message, 1, "labels", typed + "chore")

    def outage(self, message: str, status: int = 1, *, retried: bool = True) -> Story:
        typed = self.random.choice(("view {id}", "list --team {team}", "update {id} --state done"))
        return self.failure(typed, message, status, *[typed] * retried)

    def heredoc(self) -> Story:
        typed = "comment {id} \"$(cat <<'EOF'\n  Done, see the commit.\n  EOF\n)\""
        message = (
            "/bin/bash: line 4: warning: here-document at line 1 delimited by end-of-file "
            "(wanted `EOF')\n/bin/bash: eval: line 5: unexpected EOF while looking for matching `)'"
        )
        return self.failure(typed, message, 2, 'comment {id} "Done, see the commit."')

    def help(self, subcommand: str) -> Call:
        if subcommand not in COMMANDS:
            rows = "".join(f"  {name:9}{about}\n" for name, (about, _, _) in COMMANDS.items())
            text = f"Usage: {self.name} <COMMAND>\n\nCommands:\n{rows}\nOptions:\n"
            return Call(f"{self.name} --help", f"{text}  -h, --help  Print help")
        about, positionals, flags = COMMANDS[subcommand]
        usage = f"{self.name} {subcommand} {'[OPTIONS] ' * bool(flags)}{positionals}".strip()
        rows = "".join(f"      {flag}\n" for flag in flags.split(",") if flag)
        text = f"{about}\n\nUsage: {usage}\n\nOptions:\n{rows}  -h, --help  Print help"
        return Call(f"{self.name} {subcommand} --help", text)


def clap_error(problem: str, usage: str) -> str:
    return f"error: {problem}\n\nUsage: {usage.strip()}\n\nFor more information, try '--help'."


Plan = list[tuple[int, Callable[[], Story]]]


def before_the_fix(tell: Stories) -> Plan:
    flag, relation = tell.unknown_flag, tell.relation
    return [
        (4, partial(tell.unknown_verb, "show", "view {id}")),
        (2, partial(tell.unknown_verb, "get", "view {id}")),
        (8, partial(flag, "create --title {title} --team {team}", "create {title} --team {team}")),
        (1, partial(flag, "comment {id} --body {remark}", "comment {id} {remark}")),
        (12, partial(relation, "{id} {other} blocked-by", "{other}", "{id} blocked-by {other}")),
        (2, partial(relation, "{id} relates {other}", "relates", "{id} related {other}")),
        (15, partial(flag, "update {id} --team {elsewhere}", None)),
        (14, partial(flag, "view {id} --comments", "view {id}")),
        (2, partial(tell.rare_flag, "list --assignee me")),
        *((3, partial(tell.rare_flag, typed)) for typed in RARE_FLAGS),
        *((3, partial(tell.unknown_verb, verb)) for verb in RARE_VERBS),
        *((4, partial(tell.conflict, typed)) for typed in CONFLICTS),
        *beyond_tolerance(tell, labels=20, issues=21, api=18, auth=7, shell=15, crashes=3),
    ]


def after_the_fix(tell: Stories) -> Plan:
    return [
        (7, partial(tell.accepted, "show {id}")),
        (2, partial(tell.accepted, "get {id}")),
        (9, partial(tell.accepted, "create --title {title} --team {team}")),
        (10, partial(tell.accepted, "relate {id} {other} blocked-by")),
        (2, partial(tell.accepted, "relate {id} relates {other}")),
        (16, partial(tell.accepted, "update {id} --team {elsewhere}")),
        (15, partial(tell.accepted, "view {id} --comments")),
        (1, partial(tell.rare_flag, "list --assignee me")),
        (3, partial(tell.rare_flag, "view {id} --attachments")),
        *((3, partial(tell.conflict, typed)) for typed in CONFLICTS),
        *beyond_tolerance(tell, labels=19, issues=22, api=16, auth=6, shell=14, crashes=2),
    ]


def beyond_tolerance(
    tell: Stories, *, labels: int, issues: int, api: int, auth: int, shell: int, crashes: int
) -> Plan:
    panic = "thread 'main' panicked at src/client.rs:88:14:\nattempt to subtract with overflow"
    no_issue, no_key = 'Issue "{id}" not found', "Could not read API key from 1Password"
    return [
        (labels, tell.label),
        (issues, partial(tell.failure, "view {id}", f"Error: {no_issue}", 1, "search {title}")),
        (api, partial(tell.outage, "Error: Linear API error: 502 Bad Gateway")),
        (auth, partial(tell.outage, f"Error: {no_key}", retried=False)),
        (shell, tell.heredoc),
        (crashes, partial(tell.outage, panic, 101, retried=False)),
    ]


def complicate(tell: Stories, stories: list[Story]) -> None:
    """Put a fifth of the one-line failures in a parallel batch, or behind a pipe."""
    failing = [story for story in stories if story[0].status and "\n" not in story[0].command]
    for number, story in enumerate(tell.random.sample(failing, len(failing) // 5)):
        if number % 3 == 0 and story[0].status == USAGE_ERROR:  # the pipe hides the exit status
            story[0] = replace(story[0], command=f"{story[0].command} 2>&1 | head -20", status=0)
        else:
            siblings = (tell.routine()[0].command for _ in range(1 + number % 2))
            story[0] = replace(story[0], cancels=tuple(siblings))


def sessions_of(tell: Stories, plan: Plan, sessions: int, calls: int) -> list[list[Story]]:
    """Deal out the planned stories, then routine calls up to the total."""
    random = tell.random
    stories = [story() for count, story in plan for _ in range(count)]
    complicate(tell, stories)
    dealt = [[tell.routine()] for _ in range(sessions)]
    trouble = [random.gammavariate(0.6, 1) for _ in dealt]  # some sessions go much worse
    for story in stories:
        random.choices(dealt, trouble)[0].append(story)
    for _ in range(calls - sessions - sum(map(len, stories))):
        random.choice(dealt).append(tell.routine())
    chores = (
        Call("git status --short", " M src/app.py"),
        Call("git log --oneline -1", "4f2a9c1 Retry failed webhooks"),
        Call("pytest -q 2>&1 | tail -1", "48 passed in 1.92s"),
    )
    for session in dealt:
        session += [[chore] for chore in random.sample(chores, random.randrange(2))]
        random.shuffle(session)
    return dealt


class Transcript:
    """One log file: a session, or one of its subagents."""

    def __init__(self, random: Random, now: datetime, model: str, envelope: dict[str, object]):
        self.random, self.now, self.model, self.envelope = random, now, model, envelope
        self.context = random.randrange(14_000, 40_000)
        self.parent: str | None = None
        self.lines: list[str] = []
        self.add("user", {"role": "user", "content": "Bring the tracker up to date."})

    def key(self, prefix: str) -> str:
        return prefix + "".join(self.random.choices(string.ascii_letters + string.digits, k=22))

    def add(self, kind: str, message: dict[str, object], **fields: object) -> None:
        own = new_uuid(self.random)
        timestamp = self.now.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        record = {"parentUuid": self.parent, **self.envelope, "type": kind, "message": message}
        record |= {"uuid": own, "timestamp": timestamp, **fields}
        self.lines.append(json.dumps(record, separators=(",", ":"), ensure_ascii=False) + "\n")
        self.parent = own

    def ask(self, tool: str, inputs: list[dict[str, object]]) -> list[str]:
        """Add one message with these calls, and return their ids."""
        self.now += timedelta(milliseconds=self.random.randrange(2_500, 12_000))
        fresh = self.random.randrange(80, 900)
        usage = {
            "input_tokens": 3,
            "cache_creation_input_tokens": fresh,
            "cache_read_input_tokens": self.context,
            "output_tokens": self.random.randrange(70, 160) * len(inputs),
        }
        self.context += fresh
        key = self.key("01")
        message = {"id": f"msg_{key}", "type": "message", "role": "assistant", "model": self.model}
        ids = [self.key("toolu_01") for _ in inputs]
        for call_id, arguments in zip(ids, inputs, strict=True):
            use = {"type": "tool_use", "id": call_id, "name": tool, "input": arguments}
            body = {**message, "content": [use], "stop_reason": "tool_use", "usage": usage}
            self.add("assistant", body, requestId=f"req_{key}")
        self.now += timedelta(milliseconds=self.random.randrange(60, 1_400))
        return ids

    def run(self, call: Call | ToolCall) -> None:
        if isinstance(call, ToolCall):
            (call_id,) = self.ask(call.tool, [call.arguments])
            block = {"type": "tool_result", "tool_use_id": call_id, "content": call.result}
            self.add("user", {"role": "user", "content": [{**block, "is_error": call.is_error}]})
            return
        ids = self.ask("Bash", [{"command": line} for line in (call.command, *call.cancels)])
        code = f"Exit code {call.status}\n" if call.status else ""
        self.result(ids[0], code + call.output, is_error=bool(call.status))
        for call_id in ids[1:]:
            cut = call.command[:40] + "…" * (len(call.command) > 40)
            text = f"Cancelled: parallel tool call Bash({cut}) errored"
            self.result(call_id, f"<tool_use_error>{text}</tool_use_error>", is_error=True)

    def result(self, call_id: str, content: str, *, is_error: bool) -> None:
        block = {"type": "tool_result", "tool_use_id": call_id, "content": content}
        streams = {"stdout": content, "stderr": "", "interrupted": False, "isImage": False}
        message: dict[str, object] = {"role": "user", "content": [{**block, "is_error": is_error}]}
        self.add("user", message, toolUseResult=f"Error: {content}" if is_error else streams)


def new_uuid(random: Random) -> str:
    return str(uuid.UUID(int=random.getrandbits(128), version=4))


def transcripts(
    random: Random, sessions: Sequence[Sequence[Sequence[Call | ToolCall]]], first_day: datetime
) -> Iterator[tuple[str, Transcript]]:
    """Models, versions and projects take turns, so that both months have the same mix."""
    for number, stories in enumerate(sessions):
        day = first_day + timedelta(days=number * 27 // len(sessions))
        now = day + timedelta(seconds=random.randrange(7 * 3600, 17 * 3600))
        session, cwd = new_uuid(random), PROJECTS[number % len(PROJECTS)]
        version, model = VERSIONS[number % len(VERSIONS)], MODELS[number % len(MODELS)]
        envelope = {"isSidechain": False, "userType": "external", "cwd": cwd}
        envelope |= {"sessionId": session, "version": version, "gitBranch": "main"}
        stem = f"projects/{cwd.replace('/', '-')}/{session}"
        shares = {f"{stem}.jsonl": (envelope, stories)}
        if number % 7 == 0 and len(stories) > 3:
            agent = f"a{random.getrandbits(64):016x}"
            sidechain = {**envelope, "isSidechain": True, "agentId": agent}
            shares[f"{stem}.jsonl"] = envelope, stories[:-3]
            shares[f"{stem}/subagents/agent-{agent}.jsonl"] = sidechain, stories[-3:]
        for path, (fields, share) in shares.items():
            transcript = Transcript(random, now, model, fields)
            for story in share:
                transcript.now += timedelta(seconds=random.randrange(5, 240))
                for call in story:
                    transcript.run(call)
            now = transcript.now
            yield path, transcript


def generate(folder: Path, name: str = "lql") -> None:
    """Write April 2026, before the fix, and May, after it. The server's sessions are in May."""
    random = Random(SEED)
    tell = Stories(name, random)
    for month, plan, count, calls in (
        (4, before_the_fix(tell), 200, 1324),
        (5, after_the_fix(tell), 196, 1291),
    ):
        sessions = sessions_of(tell, plan, count, calls)
        write(folder, transcripts(random, sessions, datetime(2026, month, 1, tzinfo=UTC)))
    may = datetime(2026, 5, 1, tzinfo=UTC)
    write(folder, transcripts(random, server_sessions(random, 20), may))


def write(folder: Path, logs: Iterator[tuple[str, Transcript]]) -> None:
    for path, transcript in logs:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes("".join(transcript.lines).encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write projects/")
    parser.add_argument("--name", default="lql", help="the CLI's name (default: lql)")
    options = parser.parse_args()
    generate(options.folder, options.name)
