"""Score how well a message fits a command."""

import re

from logmine.classify.causes.tokens import as_typed
from logmine.classify.line.commands import Command, Identity
from logmine.classify.rules.book import RuleBook
from logmine.classify.rules.hits import Hit
from logmine.classify.rules.schema import Tier
from logmine.grammar.words import mentions
from logmine.records.verdict import Category, Kind, Misuse
from logmine.shell.wrappers import Argv, base_name

# What each piece of evidence is worth. The weak ones together stay below `TIED`.
NAMED = 32  # the message, or the usage text beside it, names the program
TYPED = 16  # the rejected token is among its arguments
SUITED = 4  # the rule is for this program, or a runner is what prints such results
MENTIONED = 3  # the message quotes one of its arguments
RELATED = 2  # the command does the kind of work that failed, as `git push` uses the network
PLACED = 2  # the message lies between the echoed lines around the command
ECHOED = 1  # the message holds its subcommand
SUSPECTED = 1  # it may have given the line its status
TIED = TYPED  # from here on, the message is this command's beyond doubt
UNFIT = -1

_USAGE_REACH = 400
# `ls: `, `Get-Item : `, `tar (child): `, `npm error `, `[tix] ` or `[bat error]: `
_SIGNATURE = re.compile(
    r"([\w./+\\-]{1,200})(?:(?: [\w()-]{1,30})? ?:| error| ERROR| ERR!) "
    r"|\[([\w.-]{1,40})(?: error)?\]"
)
_USAGE = re.compile(
    rb"(?i)(?:usage:\s{1,9}|(?:try|see|run|for) ['\"`])(?:\S{1,99} -m )?([\w./+-]{1,99})([ a-z-]*+)"
)
_SYNOPSIS = re.compile(rb"([\w.-]{1,99})[ \w<>\[\].-]*+\n\n")  # as yargs opens its help
_ENTRY_POINT = re.compile(rb'last\):\n  File "\S*/bin/([\w-]+)"')
_WILDCARDS = re.compile(r"[*?\[].*+")


def programs_named(hit: Hit, data: bytes) -> dict[str, str]:
    """The programs that the message names, each with the words that follow the name."""
    if "program" in hit.captures:
        return {base_name(hit.captures["program"]): ""}
    named = {}
    if signed := _SIGNATURE.match(hit.line):
        name = base_name(signed[1] or signed[2])
        named[name.lower() if hit.line.startswith(f"{name} Error: ") else name] = ""
    if hit.rule.kind == Kind.CRASH and (entry := _ENTRY_POINT.search(data, hit.offset)):
        named[entry[1].decode()] = ""
    if hit.rule.category is Category.INTERFACE:
        usages = _USAGE.finditer(data, max(0, hit.offset - _USAGE_REACH), hit.offset + _USAGE_REACH)
        nearest = min(usages, key=lambda usage: abs(usage.start() - hit.offset), default=None)
        if nearest:
            named[base_name(nearest[1].decode())] = nearest[2].decode().strip()
        elif synopsis := _SYNOPSIS.match(data):
            named[synopsis[1].decode()] = ""
    return named


def best_layer(
    hit: Hit, named: dict[str, str], command: Command, book: RuleBook
) -> tuple[int, int]:
    """The score of a command, and which of its wrappers complained; -1 is the program itself."""
    layers = command.layers
    score, layer = _score(hit, named, command.identity, layers[-1], command, book), -1
    for index, wrapper in enumerate(command.wrappers):
        launched = layers[index + 1]
        own_words = layers[index][: -len(launched)]
        own = _score(hit, named, wrapper, own_words, command, book)
        points_to_wrapper = "program" not in hit.captures and (
            hit.rule.programs or own >= MENTIONED
        )
        lacks_its_file = hit.rule.kind == Kind.NOT_FOUND and any(
            ".env" in word and mentions(hit.line, word) for word in own_words
        )
        if own > score and (
            own >= TIED or lacks_its_file or (score == UNFIT and points_to_wrapper)
        ):
            score, layer = own + MENTIONED * mentions(hit.line, launched[0]), index
    return score, layer


def _score(
    hit: Hit, named: dict[str, str], who: Identity, argv: Argv, command: Command, book: RuleBook
) -> int:
    rule, names, line = hit.rule, who.names, hit.line
    if rule.programs and names.isdisjoint(rule.programs):
        return UNFIT
    if "word" in hit.captures:
        return _holds(hit.captures["word"], command) or (0 if "@runner" in names else UNFIT)
    if rule.kind == Kind.EXPANSION:
        return MENTIONED * ("${" in command.source.text)
    score = 0
    for name, path in named.items():
        if name in names or name in who.signatures or name == who.program.rpartition(".")[0]:
            score = NAMED + bool(who.subcommand and path.startswith(who.subcommand))
    if not score and "@utility" in names and _is_signed_by_a_utility(hit, book):
        return UNFIT
    if rule.category is Category.INTERFACE:
        typed = as_typed(hit, argv)
        # A plain word among a utility's arguments is often what it was told to look for.
        is_parsers_own = rule.tier is Tier.EXACT and (
            hit.offset == 0 or any(word in line for word in argv if word.startswith("--"))
        )
        if typed and ("@utility" not in names or score or is_parsers_own or typed.startswith("-")):
            score += TYPED
        elif (
            "@runner" in names and "token" in hit.captures and rule.kind != Misuse.MISSING_ARGUMENT
        ):
            return score or UNFIT  # about a command inside the script
        elif "@fetcher" in names and not rule.programs:
            return score or UNFIT  # the server's complaint
    if "@utility" in names and not score and (not rule.programs or "program" in hit.captures):
        return UNFIT  # a utility would have put its name to the message
    related = _is_related(hit, who, argv, book)
    if rule.programs or (rule.category is Category.WORKLOAD and (related or "@runner" in names)):
        score += SUITED
    mentioned = {word for word in argv[1:40] if word[1:] in line and mentions(line, word)}
    own = set(who.subcommand.split())
    if len(own) > 1 and who.subcommand in line:
        mentioned.add(who.subcommand)
    return (
        score
        + RELATED * related
        + MENTIONED * bool(mentioned - own)
        + ECHOED * bool(mentioned & own)
    )


def _is_signed_by_a_utility(hit: Hit, book: RuleBook) -> bool:
    return "@utility" in book.roles.get(hit.line.partition(": ")[0], ())


def _is_related(hit: Hit, who: Identity, argv: Argv, book: RuleBook) -> bool:
    rule = hit.rule
    if rule.category is Category.WORKLOAD:
        script = argv[2] if len(argv) > 2 and who.subcommand == "run" else ""
        purpose = f"{who.program} {who.subcommand} {script}"
        return any(word in purpose for word in book.purposes.get(rule.kind, ()))
    is_remote = rule.category is Category.API or rule.kind in (Kind.REJECTED, Kind.UNAUTHORIZED)
    return is_remote and "@remote" in who.names


def _holds(word: str, command: Command) -> int:
    """Score a word that the shell complains of. The shell has expanded `~` and variables in it."""
    source = command.source
    if source.words[:1] == (word,):
        return TYPED  # less than a rule about the program itself gets
    if word in source.words or f"={word}" in source.words or f"`{word}`" in source.text:
        return NAMED + TYPED
    if word.strip("=") and any(word in text for text in (source.text, *source.words)):
        return NAMED
    endings = _WILDCARDS.findall(word) + ([f"/{word.rpartition('/')[2]}"] if "/" in word else [])
    return TYPED if any(ending in source.text for ending in endings) else 0
