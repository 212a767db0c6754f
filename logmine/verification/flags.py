"""Whether a command of the build has a flag.

A flag may take the next word as its value, so a probe never relies on the `--help` after a flag.
Either `--help` comes first as well, or it comes twice.
"""

from __future__ import annotations

import re
from enum import Enum, auto

from msgspec import Struct

from logmine.records.verdict import Misuse
from logmine.verification.build import HELP, Build, KnownCommand, Unanswered, is_name
from logmine.verification.checks import (
    ACCEPTED,
    LISTED,
    SKIPPED,
    Answer,
    Standing,
    refused,
    unknown,
    unlisted,
)
from logmine.verification.help_text import Takes, is_same_help, read_help
from logmine.verification.replies import NONSENSE, NONSENSE_FLAG, Reply
from logmine.verification.results import Basis

_PASSED_ON = unknown("The command may pass this flag on to another program.")
_MOST_WITNESSES = 3
_SURPLUS_VALUE = "ignored explicit argument"  # in argparse's words
_COMMANDER = re.compile("display help for command|output usage information")


class Order(Enum):
    """How to place a flag so that the parser looks at it before it prints help."""

    HELP_FIRST = auto()  # the parser reads the whole line first, like click and cobra
    FLAG_FIRST = auto()  # it acts on each word in turn, like clap

    def around(self, flag: str) -> tuple[str, ...]:
        return (HELP, flag, HELP) if self is Order.HELP_FIRST else (flag, HELP, HELP)


class Flag(Struct, frozen=True):
    """A logged flag, and what its place in the call shows."""

    name: str
    has_value: bool | None  # None if the next word may be its value or an argument
    after_argument: bool


def probe_order(build: Build, command: KnownCommand) -> Order | None:
    """The first order in which the command's own parser tells its flags from a nonsense one."""
    # A command that passes words on would take a leading flag, and `--help` with it, for those.
    orders = [Order.HELP_FIRST] if command.help.passes_words_on else list(Order)
    for order in orders:
        control = build.ask(command, *order.around(NONSENSE_FLAG))
        if not control.is_help and _is_about_own_flags(control, command):
            return order
    return None


def _is_about_own_flags(control: Reply, command: KnownCommand) -> bool:
    """A home-made parser may take the flag for a subcommand. git hands it to `git help`."""
    if re.search(
        r"(?i)(?:unknown|unrecogni[sz]ed|invalid|no such) (?:sub)?command", control.complaint
    ):
        return False
    named = read_help(control.text).path[:1]
    return set(named) <= {*command.path, *read_help(command.printed).path}


def check_flag(build: Build, command: KnownCommand, flag: Flag) -> Answer:
    try:
        return _check(build, command, flag)
    except Unanswered as unanswered:
        return unanswered.answer


def check_leading_flag(
    build: Build, group: KnownCommand, flag: Flag, command: KnownCommand
) -> Answer:
    """For a flag that the group refuses: cobra lets one of `command` stand before its name."""
    words = (flag.name, *[HELP] * (flag.has_value is not False), *command.path[len(group.path) :])
    try:
        if probe_order(build, group) is not Order.HELP_FIRST:
            return check_flag(build, group, flag)
        reply = build.ask(group, *words, HELP, HELP)
    except Unanswered as unanswered:
        return unanswered.answer
    if reply.refuses(flag.name):
        return refused(Basis.PARSER, reply.complaint)
    if _is_about_a_value(reply) or (reply.is_help and is_same_help(reply.text, command.printed)):
        return ACCEPTED
    return unknown("The subcommand may have this flag, and may take it before its own name.")


def _check(build: Build, command: KnownCommand, flag: Flag) -> Answer:
    option = command.help.options.get(flag.name)
    if flag.name == HELP:
        return ACCEPTED
    if build.setting.skips((*command.path, flag.name)):
        return SKIPPED
    if option and "--version" in option.names:
        return LISTED
    order = probe_order(build, command)
    if order is Order.FLAG_FIRST and option and option.takes is Takes.VALUES:
        order = None  # its values could be every `--help` of the probe
    if order is Order.FLAG_FIRST and option and option.takes is Takes.OPTIONAL_VALUE:
        order = None if command.help.commands else order  # `git --exec-path` acts without one
    if order is None:
        return _check_by_help(build, command, flag)
    if flag.after_argument and not option and _stops_at_arguments(build, command, order):
        return _PASSED_ON
    control = build.ask(command, *order.around(NONSENSE_FLAG))
    reply = build.ask(command, *order.around(flag.name))
    if reply.is_help or (reply.status == 0 != control.status) or _got_to_help(reply, control):
        return ACCEPTED
    if reply.refuses(flag.name) or reply.repeats(control, flag.name):
        if _spares_listed_flags(build, command, order, control, flag.name):
            return _unless_inherited(command, flag, refused(Basis.PARSER, reply.complaint))
        return _check_listing(command, flag)
    if _is_about_a_value(reply) and reply.kind != control.kind:
        return ACCEPTED
    return unknown(f"The build's reply does not say whether it has the flag. {reply.complaint}")


def _got_to_help(reply: Reply, control: Reply) -> bool:
    """`git diff` refuses the first word that it lacks: after a flag of its own, that is --help."""
    return reply.refuses(HELP) and control.refuses(NONSENSE_FLAG)


def _spares_listed_flags(
    build: Build, command: KnownCommand, order: Order, control: Reply, refused_flag: str
) -> bool:
    """Some parsers refuse any word beside `--help`, so that a refusal shows nothing."""
    listed = [
        name
        for name, option in command.help.options.items()
        if option.takes is not Takes.VALUES
        and {HELP, "--version", refused_flag}.isdisjoint(option.names)
        and not build.setting.skips((*command.path, name))
    ]
    # A switch is the safest to send.
    listed.sort(key=lambda name: command.help.options[name].takes is not Takes.NOTHING)
    for name in filter(is_name, listed[:_MOST_WITNESSES]):
        reply = build.ask(command, *order.around(name))
        if not (reply.refuses(name) or reply.repeats(control, name)):
            return True
    return not listed and NONSENSE in control.complaint


def _stops_at_arguments(build: Build, command: KnownCommand, order: Order) -> bool:
    """Whether flags after the first argument are left alone, as in `run IMAGE ls -l`."""
    if order is Order.FLAG_FIRST:
        # Such a parser cannot be asked safely, but its usage showed no command line.
        return command.help.has_one_dash_names
    return build.ask(command, HELP, NONSENSE, NONSENSE_FLAG, HELP).is_help


def _is_about_a_value(reply: Reply) -> bool:
    """A parser complains of a flag's value only if it has the flag."""
    if reply.kind == Misuse.INVALID_VALUE:
        return HELP in reply.complaint
    return reply.kind == Misuse.MISSING_ARGUMENT


def _unless_inherited(command: KnownCommand, flag: Flag, refusal: Answer) -> Answer:
    """A home-made parser may take its global flags out only after it has looked for `--help`."""
    is_shared = command.parent and is_same_help(command.printed, command.parent.printed)
    if is_shared and _is_above(command, flag):
        return unlisted("The build refuses it beside --help, though its help lists it.")
    return refusal


def _check_by_help(build: Build, command: KnownCommand, flag: Flag) -> Answer:
    """For a parser that prints help whatever else is on the line. It may still be half asked."""
    help = command.help
    if flag.name in help.options:
        return _check_listing(command, flag)
    if help.passes_words_on:
        return _PASSED_ON
    if any(_COMMANDER.search(each.printed) for each in command.lineage):
        return _ask_commander(build, command, flag)
    control = build.ask(command, f"{HELP}=", HELP)
    if _SURPLUS_VALUE in control.complaint:
        return _ask_argparse(build, command, flag)
    # A parser that checks the whole line before it prints help has let the nonsense flag pass.
    if not control.is_help and _is_about_a_value(build.ask(command, HELP, f"{HELP}=", HELP)):
        return unknown("The command takes any flag, so its parser cannot tell.")
    return _check_listing(command, flag)


def _ask_argparse(build: Build, command: KnownCommand, flag: Flag) -> Answer:
    """argparse skips an unknown flag, but minds a known one's missing or surplus value."""
    for words in (Order.FLAG_FIRST.around(flag.name), (f"{flag.name}=", HELP)):
        reply = build.ask(command, *words)
        if reply.refuses(flag.name) or reply.refuses(words[0]):  # an ambiguous abbreviation
            return refused(Basis.PARSER, reply.complaint)
        if _is_about_a_value(reply) or _SURPLUS_VALUE in reply.complaint:
            return ACCEPTED
        if not reply.is_help:
            return unknown(f"The build's reply does not say whether it has it. {reply.complaint}")
    for name, option in command.help.options.items():
        if option.takes is Takes.OPTIONAL_VALUE and name.startswith(flag.name):
            return Answer(Standing.PROBABLY_ACCEPTED, Basis.HELP, f"It may be short for {name}.")
    if _is_above(command, flag):
        return unlisted("The help lists it only before the subcommand.")
    return refused(Basis.HELP, "The help does not list it, and the parser has no such hidden flag.")


def _ask_commander(build: Build, command: KnownCommand, flag: Flag) -> Answer:
    """commander minds a missing value even after `--help`, but says nothing of a switch."""
    if not build.ask(command, HELP, flag.name).is_help:
        return ACCEPTED
    answer = _check_listing(command, flag)
    has_value = flag.has_value or (flag.has_value is None and not command.help.takes_arguments)
    # A group hands the flags that it lacks to its default subcommand, which the help does not mark.
    if answer.refuses and has_value and not command.help.commands:
        return refused(Basis.HELP, "The help does not list it, and no hidden flag takes its value.")
    return answer


def _check_listing(command: KnownCommand, flag: Flag) -> Answer:
    if flag.name in command.help.options:
        return LISTED
    if _is_above(command, flag):
        reason = "The help lists it for the program, and does not say if this subcommand takes it."
        return Answer(Standing.PROBABLY_ACCEPTED, Basis.HELP, reason)
    return unlisted("The help does not list it, and this parser does not reveal hidden flags.")


def _is_above(command: KnownCommand, flag: Flag) -> bool:
    return any(flag.name in each.help.options for each in command.lineage[1:])
