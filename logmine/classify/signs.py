"""Score how well a message fits a command."""

from __future__ import annotations

import re

from logmine.classify.plan import Actor, Identity
from logmine.classify.schema import Tier
from logmine.classify.tokens import as_typed
from logmine.classify.transcript import Hit
from logmine.records.verdict import Category
from logmine.shell.wrappers import Argv, base_name

# What each sign is worth. The weak ones together stay below `TIED`.
NAMED = 32  # the message, or the usage text beside it, names the program
TYPED = 16  # the rejected token is among its arguments
SUITED = 4  # the rule is for this program, or a runner is what prints such results
MENTIONED = 3  # the message quotes one of its arguments
AKIN = 2  # the command is there for what failed: `go test` for tests, `git push` for the network
PLACED = 2  # the message lies between the landmarks around the command
ECHOED = 1  # the message holds its subcommand
SUSPECTED = 1  # it may have given the line its status
TIED = TYPED  # from here on, the message is this command's beyond doubt
UNFIT = -1

_USAGE_REACH = 400
# `ls: `, `tar (child): `, `npm error `, `[tix] ` or `[bat error]: `
_SIGNATURE = re.compile(
    r"([\w./+\\-]{1,200})(?:(?: [\w()-]{1,30})?:| error| ERR!) |\[([\w.-]{1,40})(?: error)?\]"
)
_USAGE = re.compile(
    rb"(?i)(?:usage:\s{1,9}|(?:try|see|run|for) ['\"`])(?:\S{1,99} -m )?([\w./+-]{1,99})([ a-z-]*+)"
)
_SYNOPSIS = re.compile(rb"([\w.-]{1,99})[ \w<>\[\].-]*+\n\n")  # as yargs opens its help
# Programs that stand in for another, and sign with their own name.
_STAND_INS = {"ugrep": "grep", "bfs": "find", "gawk": "awk", "mawk": "awk", "ggrep": "grep"}
_PURPOSES = {
    "tests_failed": ("test", "spec", "jest"),
    "build_failed": ("build", "compile", "tsc", "type"),
    "lint_failed": ("lint", "check", "fmt", "format"),
    "hook_failed": ("commit", "push"),
}
_WILDCARDS = re.compile(r"[*?\[].*+")


def speakers_of(hit: Hit, data: bytes) -> dict[str, str]:
    """The programs that the message names, each with the words that follow the name."""
    if "program" in hit.captures:
        return {base_name(hit.captures["program"]): ""}
    speakers = {}
    if signed := _SIGNATURE.match(hit.line):
        name = base_name(signed[1] or signed[2])
        speakers[name] = speakers[_STAND_INS.get(name, name)] = ""
    if hit.rule.category is Category.INTERFACE:
        usages = _USAGE.finditer(data, max(0, hit.offset - _USAGE_REACH), hit.offset + _USAGE_REACH)
        nearest = min(usages, key=lambda usage: abs(usage.start() - hit.offset), default=None)
        if nearest:
            speakers[base_name(nearest[1].decode())] = nearest[2].decode().strip()
        elif synopsis := _SYNOPSIS.match(data):
            speakers[synopsis[1].decode()] = ""
    return speakers


def best_layer(hit: Hit, speakers: dict[str, str], actor: Actor) -> tuple[int, int]:
    """The score of a command, and which of its wrappers complained; -1 is the program itself."""
    layers = actor.command.layers
    score, layer = _score(hit, speakers, actor.identity, layers[-1], actor), -1
    for index, wrapper in enumerate(actor.wrappers):
        launched = layers[index + 1]
        own = _score(hit, speakers, wrapper, layers[index][: -len(launched)], actor)
        points_to_wrapper = bool(hit.rule.programs) or own >= MENTIONED
        if own > score and (own >= TIED or (score == UNFIT and points_to_wrapper)):
            score, layer = own + MENTIONED * mentions(hit.line, launched[0]), index
    return score, layer


def _score(hit: Hit, speakers: dict[str, str], who: Identity, argv: Argv, actor: Actor) -> int:
    rule, names, line = hit.rule, who.names, hit.line
    if rule.programs and names.isdisjoint(rule.programs):
        return UNFIT
    if "word" in hit.captures:
        return _holds(hit.captures["word"], actor) or (0 if "@runner" in names else UNFIT)
    if rule.kind == "expansion":
        return MENTIONED * ("${" in actor.command.source.text)
    score = 0
    for speaker, path in speakers.items():
        if speaker in names or speaker == who.program.rpartition(".")[0]:
            score = NAMED + bool(who.subcommand and path.startswith(who.subcommand))
    if rule.category is Category.INTERFACE:
        typed = as_typed(hit, argv)
        # A plain word among a utility's arguments is often what it was told to look for.
        is_parsers_own = rule.tier is Tier.EXACT and (
            hit.offset == 0 or any(word in line for word in argv if word.startswith("--"))
        )
        if typed and ("@utility" not in names or score or is_parsers_own or typed.startswith("-")):
            score += TYPED
        elif "@runner" in names and "token" in hit.captures and rule.kind != "missing_argument":
            return score or UNFIT  # about a command inside the script
        elif "@fetcher" in names and not rule.programs:
            return score or UNFIT  # the server's complaint
    if "@utility" in names and not score and (not rule.programs or "program" in hit.captures):
        return UNFIT  # these sign their messages
    akin = _is_akin(hit, who, argv)
    if rule.programs or (rule.category is Category.WORKLOAD and (akin or "@runner" in names)):
        score += SUITED
    mentioned = {word for word in argv[1:40] if word[1:] in line and mentions(line, word)}
    own = set(who.subcommand.split())
    if len(own) > 1 and who.subcommand in line:
        mentioned.add(who.subcommand)
    return score + AKIN * akin + MENTIONED * bool(mentioned - own) + ECHOED * bool(mentioned & own)


def _is_akin(hit: Hit, who: Identity, argv: Argv) -> bool:
    rule = hit.rule
    if rule.category is Category.WORKLOAD:
        script = argv[2] if len(argv) > 2 and who.subcommand == "run" else ""
        purpose = f"{who.program} {who.subcommand} {script}"
        return any(word in purpose for word in _PURPOSES.get(rule.kind, ()))
    is_remote = rule.category is Category.API or rule.kind in ("rejected", "unauthorized")
    return is_remote and "@remote" in who.names


def _holds(word: str, actor: Actor) -> int:
    """For the shell's complaint about a word, in which it has expanded `~` and variables."""
    source = actor.command.source
    if source.words[:1] == (word,):
        return TYPED  # less than a rule about the program itself gets
    if word in source.words or f"={word}" in source.words:
        return NAMED + TYPED
    if word.strip("=") and word in source.text:
        return NAMED
    endings = _WILDCARDS.findall(word) + ([f"/{word.rpartition('/')[2]}"] if "/" in word else [])
    return TYPED if any(ending in source.text for ending in endings) else 0


def mentions(line: str, word: str) -> bool:
    """Whether the line holds the word, and not as a part of a longer one."""
    word = word.removeprefix("~")
    start = line.find(word) if len(word) > 1 else -1
    end = start + len(word)
    return start >= 0 and not (line[start - 1 : start].isalnum() or line[end : end + 1].isalnum())
