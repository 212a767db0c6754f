"""What an agent did after a failure. Like a verdict, it is rebuilt from the archive."""

from __future__ import annotations

from collections.abc import Collection
from enum import IntEnum, StrEnum

from msgspec import Struct
from msgspec.structs import replace

from logmine.records.cause import Cause
from logmine.records.use import Use
from logmine.records.verdict import Actor


class EditKind(StrEnum):
    """The examples read from the failed attempt to the later one."""

    VERB = "verb"  # `show` → `view`
    NAME = "name"  # `--status` → `--state`
    VALUE = "value"  # `relates` → `related`
    TYPE = "type"  # `"5"` → `5`
    TO_OPERAND = "to_operand"  # `--title X` → `X`
    TO_FLAG = "to_flag"  # `X` → `--name X`
    ORDER = "order"
    ADD = "add"
    DROP = "drop"
    PATH = "path"  # `config.yml` → `config.yaml`
    PROGRAM = "program"  # `python` → `python3`, or `go` → `mise exec -- go`
    NO_LAUNCHER = "no_launcher"  # `timeout 5 make` → `make`
    VARIABLE = "variable"
    INPUT = "input"  # `yes |`
    FOLDER = "folder"
    QUOTE = "quote"
    ESCALATE = "escalate"  # it asked to run outside the sandbox
    STEP = "step"  # another command came between
    LOOK_UP = "look_up"  # a listing came between, and showed the right name
    REPEAT = "repeat"  # nothing differs, and nothing came between


class Link(IntEnum):
    """How plainly an edit answers a failure. The weaker, the more often it must be seen to work."""

    NONE = 0
    LIKELY = 1
    SURE = 2


class Edit(Struct, frozen=True, gc=False):
    """One difference between two attempts. Equal `kind`, `old` and `new` make one remedy.

    Once stored, its texts hold only short words that the agent typed, and no secret.
    """

    kind: EditKind
    old: str = ""
    new: str = ""
    value: str = ""  # of an added flag; for a rejected value, its flag; a step with its flags
    link: Link = Link.NONE
    is_harmless: bool = False  # an agent may be told to make it
    is_risky: bool = False  # it brings in a word such as `force`, so no tool should make it either
    worked: bool = False


class Loss(Struct, frozen=True, kw_only=True, gc=False):
    """What some errors cost. Seconds and tokens are estimates."""

    errors: int = 0
    retries: int = 0  # further attempts at the same job, failed or not
    help_lookups: int = 0  # looks at the help on the way
    seconds: int = 0
    tokens: int = 0  # new tokens: written by the agent, or read by it for the first time
    cached_tokens: int = 0  # context read again from the cache


class Maker(StrEnum):
    """Whose tool it is, which decides whether its author is asked to change it."""

    UNKNOWN = "unknown"  # it may be the user's own
    OTHERS = "others"  # a well-known program, or the agent's built-in tool
    SYSTEM = "system"  # a standard utility, which nobody will change for agents


class Recovery(Loss, frozen=True, kw_only=True, gc=False):
    """One for each program that failed in a call, or for the call if no program is to blame."""

    program: str | None
    is_primary: bool  # it stands for its call, where a call counts once
    cause: Cause
    cause_id: str
    job: str  # the failed command without its values: `git push`, `npm run lint`
    typed: str  # that command with them
    folder: str = ""  # where it ran, as an edit has it
    launched: str = ""  # its launcher and program, likewise, if it had a launcher
    subject: str = ""  # the word at fault, if the agent typed it and it is short and plain
    message: str = ""  # the line of output that shows the cause
    maker: Maker = Maker.UNKNOWN
    is_routine: bool = False  # a part of everyday work, such as a failing test or a conflict
    is_explained: bool = False  # the harness at once tells the agent what to do
    remedy: str = ""  # of the rule that judged it
    actor: Actor | None = None  # who applies that remedy
    hint: str = ""  # the remedy that the output names
    taught_by: tuple[str, ...] = ()  # the id, job and line of an output that showed the form
    after_help: bool = False  # the agent had read the subcommand's help before an interface error
    retry_id: str | None = None  # the next attempt at the same job; None if the agent gave up
    fix_id: str | None = None  # the attempt that worked in the end, after any further failures
    fix: str = ""  # as typed
    stand_in: str = ""  # the program that did the job, if it was another
    fix_argv: tuple[str, ...] = ()  # after an interface error, in the failed attempt's wording
    usage: str = ""  # those words after the program, with placeholders
    failed_usage: str = ""  # the failed attempt's, likewise
    distance: int = 0  # the calls from the failure to its fix; 0 if the same cause came again
    edits: tuple[Edit, ...] = ()  # those that explain the fix, or were tried in vain

    def within(self, calls: Collection[str]) -> Recovery:
        """Without the words of any later or earlier call that a filter leaves out."""
        kept = (
            self
            if self.taught_by[:1] and self.taught_by[0] in calls
            else replace(self, taught_by=())
        )
        if self.fix_id is None or self.fix_id in calls:
            return kept
        return replace(kept, fix_id=None, fix="", fix_argv=(), usage="", distance=0, edits=())


class Failure(Struct, frozen=True, gc=False):
    use: Use
    recovery: Recovery
