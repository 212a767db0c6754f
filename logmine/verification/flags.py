"""Whether a command of the build has a flag.

A flag may take the next word as its value, so a probe never relies on the `--help` after a flag.
Either `--help` comes first as well, or it comes twice.
"""

import re
from enum import Enum, auto

from msgspec import Struct

from logmine.records.verdict import Misuse
from logmine.verification.build import HELP, KnownCommand, Unanswered, is_name
from logmine.verification.checks import ACCEPTED, LISTED, SKIPPED, Answer, Standing
from logmine.verification.help_text import Takes, is_same_help, read_help
from logmine.verification.replies import NONSENSE, NONSENSE_FLAG, Reply
from logmine.verification.results import Basis

_PASSED_ON = Answer.unknown("The command may pass this flag on to another program.")
_MOST_WITNESSES = 3
_SURPLUS_VALUE = "ignored explicit argument"  # in argparse's words
_NO_SUCH_COMMAND = re.compile("(?i)(?:unknown|unrecogni[sz]ed|invalid|no such) (?:sub)?command")
_COMMANDER = re.compile("display help for command|output usage information")


class Order(Enum):
    """How to place a flag so that the parser looks at it before it prints help."""

    HELP_FIRST = auto()  # the parser reads the whole line first, like click and cobra
    FLAG_FIRST = auto()  # it acts on each word in turn, like clap

    def around(self, flag: str) -> tuple[str, ...]:
        return (HELP, flag, HELP) if self is Order.HELP_FIRST else (flag, HELP, HELP)


class Flag(Struct, frozen=True):
    """A flag in its place, and what that place shows."""

    command: KnownCommand
    name: str
    word: str = ""  # as typed, without an attached value
    has_value: bool | None = False  # None if the next word may be its value or an argument
    after_argument: bool = False
    is_sure: bool = True  # the word cannot be anything but this flag of this command


def probe_order(command: KnownCommand) -> Order | None:
    """The first order in which the command's own parser tells its flags from a nonsense one."""
    # A command that passes words on would take a leading flag, and `--help` with it, for those.
    orders = [Order.HELP_FIRST] if command.help.passes_words_on else list(Order)
    for order in orders:
        control = command.ask(*order.around(NONSENSE_FLAG))
        if not control.is_help and _is_about_own_flags(control, command):
            return order
    return None


def _is_about_own_flags(control: Reply, command: KnownCommand) -> bool:
    """A home-made parser may take the flag for a subcommand. git hands it to `git help`."""
    named = read_help(control.text).path[:1]
    is_own = set(named) <= {*command.path, *read_help(command.printed).path}
    return is_own and not _NO_SUCH_COMMAND.search(control.complaint)


def check_flag(flag: Flag, last: KnownCommand) -> Answer:
    """`last` is the subcommand that the call ends in."""
    try:
        answer = _check(flag.command, flag)
        is_leading = answer.refuses and last is not flag.command
        if is_leading and probe_order(flag.command) is Order.HELP_FIRST:
            answer = _check_leading(flag.command, flag, last)
    except Unanswered as unanswered:
        return unanswered.answer
    if answer.refuses and not flag.is_sure:
        return Answer.unlisted("It is refused here, but the word may mean something else.")
    return answer


def _check_leading(group: KnownCommand, flag: Flag, command: KnownCommand) -> Answer:
    """For a flag that the group refuses: cobra lets one of `command` stand before its name."""
    value = [HELP] * (flag.has_value is not False)
    reply = group.ask(flag.name, *value, *command.path[len(group.path) :], HELP, HELP)
    if reply.refuses(flag.name):
        return Answer.refused(reply.complaint)
    if _is_about_a_value(reply) or (reply.is_help and is_same_help(reply.text, command.printed)):
        return ACCEPTED
    return Answer.unknown("The subcommand may have this flag, and may take it before its own name.")


def _check(command: KnownCommand, flag: Flag) -> Answer:
    option = command.help.options.get(flag.name)
    if flag.name == HELP:
        return ACCEPTED
    if command.skips(flag.name):
        return SKIPPED
    if option and "--version" in option.names:
        return LISTED
    order = probe_order(command)
    if order is Order.FLAG_FIRST and option and option.takes is Takes.VALUES:
        order = None  # its values could be every `--help` of the probe
    if order is Order.FLAG_FIRST and option and option.takes is Takes.OPTIONAL_VALUE:
        order = None if command.help.commands else order  # `git --exec-path` acts without one
    if order is None:
        return _check_by_help(command, flag)
    if flag.after_argument and not option and _stops_at_arguments(command, order):
        return _PASSED_ON
    control = command.ask(*order.around(NONSENSE_FLAG))
    reply = command.ask(*order.around(flag.name))
    if reply.is_help or (reply.status == 0 != control.status) or _got_to_help(reply, control):
        return ACCEPTED
    if reply.refuses(flag.name) or reply.repeats(control, flag.name):
        if _spares_other_flags(flag, order, control):
            return _unless_inherited(command, flag, Answer.refused(reply.complaint))
        return _check_listing(command, flag)
    if _is_about_a_value(reply) and reply.kind != control.kind:
        return ACCEPTED
    reason = f"The build's reply does not say whether it has the flag. {reply.complaint}"
    return Answer.unknown(reason)


def _got_to_help(reply: Reply, control: Reply) -> bool:
    """`git diff` refuses the first word that it lacks: after a flag of its own, that is --help."""
    return reply.refuses(HELP) and control.refuses(NONSENSE_FLAG)


def _spares_other_flags(flag: Flag, order: Order, control: Reply) -> bool:
    """Some parsers refuse any word beside `--help`, so that a refusal shows nothing."""
    command = flag.command
    listed = [
        name
        for name, option in command.help.options.items()
        if option.takes is not Takes.VALUES
        and {HELP, "--version", flag.name}.isdisjoint(option.names)
        and not command.skips(name)
    ]
    # A switch is the safest to send.
    listed.sort(key=lambda name: command.help.options[name].takes is not Takes.NOTHING)
    for name in filter(is_name, listed[:_MOST_WITNESSES]):
        reply = command.ask(*order.around(name))
        if not (reply.refuses(name) or reply.repeats(control, name)):
            return True
    return not listed and NONSENSE in control.complaint


def _stops_at_arguments(command: KnownCommand, order: Order) -> bool:
    """Whether flags after the first argument are left alone, as in `run IMAGE ls -l`."""
    if order is Order.FLAG_FIRST:
        # Such a parser cannot be asked safely, but its usage showed no command line.
        return command.help.has_one_dash_names
    return command.ask(HELP, NONSENSE, NONSENSE_FLAG, HELP).is_help


def _is_about_a_value(reply: Reply) -> bool:
    """A parser complains of a flag's value only if it has the flag."""
    if reply.kind == Misuse.INVALID_VALUE:
        return HELP in reply.complaint
    return reply.kind == Misuse.MISSING_ARGUMENT


def _unless_inherited(command: KnownCommand, flag: Flag, refusal: Answer) -> Answer:
    """A home-made parser may take its global flags out only after it has looked for `--help`."""
    is_shared = command.parent and is_same_help(command.printed, command.parent.printed)
    if is_shared and _is_above(command, flag):
        return Answer.unlisted("The build refuses it beside --help, though its help lists it.")
    return refusal


def _check_by_help(command: KnownCommand, flag: Flag) -> Answer:
    """For a parser that prints help whatever else is on the line. It may still be half asked."""
    help = command.help
    if flag.name in help.options:
        return _check_listing(command, flag)
    if help.passes_words_on:
        return _PASSED_ON
    if any(_COMMANDER.search(each.printed) for each in command.lineage):
        return _ask_commander(command, flag)
    control = command.ask(f"{HELP}=", HELP)
    if _SURPLUS_VALUE in control.complaint:
        return _ask_argparse(command, flag)
    # A parser that checks the whole line before it prints help has let the nonsense flag pass.
    if not control.is_help and _is_about_a_value(command.ask(HELP, f"{HELP}=", HELP)):
        return Answer.unknown("The command takes any flag, so its parser cannot tell.")
    return _check_listing(command, flag)


def _ask_argparse(command: KnownCommand, flag: Flag) -> Answer:
    """argparse skips an unknown flag, but minds a known one's missing or surplus value."""
    for words in (Order.FLAG_FIRST.around(flag.name), (f"{flag.name}=", HELP)):
        reply = command.ask(*words)
        if reply.refuses(flag.name) or reply.refuses(words[0]):  # an ambiguous abbreviation
            return Answer.refused(reply.complaint)
        if _is_about_a_value(reply) or _SURPLUS_VALUE in reply.complaint:
            return ACCEPTED
        if not reply.is_help:
            reason = f"The build's reply does not say whether it has it. {reply.complaint}"
            return Answer.unknown(reason)
    for name, option in command.help.options.items():
        if option.takes is Takes.OPTIONAL_VALUE and name.startswith(flag.name):
            return Answer(Standing.PROBABLY_ACCEPTED, Basis.HELP, f"It may be short for {name}.")
    if _is_above(command, flag):
        return Answer.unlisted("The help lists it only before the subcommand.")
    reason = "The help does not list it, and the parser has no such hidden flag."
    return Answer.refused(reason, Basis.HELP)


def _ask_commander(command: KnownCommand, flag: Flag) -> Answer:
    """commander minds a missing value even after `--help`, but says nothing of a switch."""
    if not command.ask(HELP, flag.name).is_help:
        return ACCEPTED
    answer = _check_listing(command, flag)
    has_value = flag.has_value or (flag.has_value is None and not command.help.takes_arguments)
    # A group hands the flags that it lacks to its default subcommand, which the help does not mark.
    if answer.refuses and has_value and not command.help.commands:
        reason = "The help does not list it, and no hidden flag takes its value."
        return Answer.refused(reason, Basis.HELP)
    return answer


def _check_listing(command: KnownCommand, flag: Flag) -> Answer:
    if flag.name in command.help.options:
        return LISTED
    if _is_above(command, flag):
        reason = "The help lists it for the program, and does not say if this subcommand takes it."
        return Answer(Standing.PROBABLY_ACCEPTED, Basis.HELP, reason)
    reason = "The help does not list it, and this parser does not reveal hidden flags."
    return Answer.unlisted(reason)


def _is_above(command: KnownCommand, flag: Flag) -> bool:
    return any(flag.name in each.help.options for each in command.lineage[1:])
