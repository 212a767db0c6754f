"""Write small programs to verify, and logs of calls to them."""

import json
import sys
import textwrap

import logmine
from tests.builder import Log
from tests.running import ROOT

# A build notes each start, and each time that it gets past its parser, beside its own file.
_PRELUDE = """\
import os, sys
def note(name, value):
    with open(os.path.join(os.path.dirname(__file__), name), "a") as file:
        print(value, file=file)
def work(*_, **__):
    note("work", sys.argv[1:])
    print("Done.")
def fail(message, status=2):
    print(message, file=sys.stderr)
    sys.exit(status)
note("starts", " ".join(sys.argv[1:]))
words = sys.argv[1:]
"""


class Bench:
    """A folder with one program called `tix`, and one log."""

    def __init__(self, folder, store_of):
        self._store_of = store_of
        self.folder = folder
        self.log = Log()
        self.program = folder / "tix"

    def build(self, source, *, name="tix", isolated=True):
        """`isolated` starts faster, without the installed packages."""
        path = self.folder / name
        start = f"#!{sys.executable}{' -IS' if isolated else ''}\n"
        path.write_text(start + _PRELUDE + textwrap.dedent(source))
        path.chmod(0o755)
        return path

    def example(self, name):
        """A program of examples/, which starts faster without the installed packages."""
        path = ROOT / "examples" / name
        source = f"sys.path.append({str(path.parent)!r}); exec(open({str(path)!r}).read())"
        return self.build(source, name=name)

    def worked(self, *lines, output="Done."):
        for line in lines:
            self.log.bash(line, output)

    def lacked(self, line, name):
        """A call that the old build rejected for an unknown subcommand or flag."""
        what = "option" if name.startswith("-") else "command"
        self.log.bash(line, f"error: unknown {what} '{name}'", 1)

    @property
    def logs(self):
        return self.log.write(self.folder / "logs" / "s1.jsonl")

    @property
    def db(self):
        return self._store_of(self.log)

    def verify(self, tool="tix", **options):
        if "spec" not in options:
            options.setdefault("build", self.program)
        return logmine.verify(tool, db=self.db, **options).to_dict()

    def notes(self, name):
        path = self.folder / name
        return path.read_text().splitlines() if path.exists() else []

    def spec(self, document):
        path = self.folder / "tools.json"
        path.write_text(json.dumps(document))
        return path


def statuses(found):
    """Such as {"update --team": "fixed"}."""
    return {
        f"{form['subcommand']} {form['token']}".strip(): form["status"] for form in found["forms"]
    }


def home_made(commands, *, unknown_flag="fail", top=""):
    """A hand-written CLI that reads its words in turn, with help for each subcommand.

    `commands` maps each name to its listed flags, as in {"list": ["--state STATE", "--all"]}.
    """
    return textwrap.dedent(top) + textwrap.dedent(f"""
        COMMANDS = {commands!r}
        if words[0] == "--help":
            print("Usage: tix <command>\\n\\nCommands:")
            print(*(f"  {{name}}  Does it" for name in COMMANDS), sep="\\n")
            sys.exit()
        name = words.pop(0)
        if name not in COMMANDS:
            fail(f"tix: unknown command '{{name}}'")
        takes = {{flag.split()[0]: len(flag.split()) - 1 for flag in COMMANDS[name]}}
        while words:
            word = words.pop(0)
            if word == "--help":
                print(f"Usage: tix {{name}} [options] [ID]\\n\\nOptions:")
                print(*(f"  {{flag}}  Sets it" for flag in COMMANDS[name]), sep="\\n")
                sys.exit()
            if word in takes:
                del words[: takes[word]]
            elif word.startswith("-") and {unknown_flag!r} == "fail":
                fail(f"tix: unknown option '{{word}}'")
        work()
    """)
