import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logmine.classify.rules.book import load_rulebook
from logmine.shell import flow
from logmine.shell.flow import compile_flow
from logmine.shell.parse import MAX_NESTING
from logmine.shell.wrappers import base_name

WRAPPERS = load_rulebook().wrappers


def commands(line, shell="bash"):
    found = filter(None, compile_flow(line, shell, WRAPPERS).commands)
    return [command.layers[-1] for command in sorted(found, key=lambda command: command.order)]


def programs(line, shell="bash"):
    return " ".join(base_name(argv[0]) for argv in commands(line, shell))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a && b || c; d | e |& f & g\nh", "a b c d e f g h"),
        ("for x in $(a); do b $x; done", "a b"),
        ("while a; do b; done < list", "a b"),
        ("if a; then b; elif c; then d; else e; fi", "a b c d e"),
        ("case $x in one) a;; *) b;; esac", "a b"),
        ("(cd app && a) | { b; c; }", "cd a b c"),
        ('a "$(b `c`)" <(d)', "a b c d"),
        ("x=$(a); X=1 Y='two words' b", "a b"),
        ("f() { a; }; f; f", "a"),
        ("TOOL=./bin/tix; $TOOL list", "tix"),
        ("a \\\n  --flag # b", "a"),
        ("a <<EOF\nb\n$(c)\nEOF\nd", "a c d"),
        ("a <<'EOF' 2>&1 | tail\nb $(c)\nEOF", "a tail"),
        ("a -m \"$(cat <<'EOF'\nit's b; c)\nEOF\n)\" && d", "a cat d"),
        ("echo 'tix list; b' \"c && d\" tix", "echo"),
        ("/usr/local/bin/tix; ./tix; tix.exe; 'C:\\bin\\tix.exe'", "tix tix tix tix"),
        ("a 'it's'; b", "a"),
        ("if ! { a; }; then b; fi", "a b"),
    ],
)
def test_finds_the_commands_of_a_line(line, expected):
    assert programs(line) == expected


@pytest.mark.parametrize(
    "prefix",
    [
        "sudo -u dev", "env -u A B=1", "timeout -s KILL 5", "time", "xargs -n 1 -I {}", "npx -y",
        "bunx", "uv run --with x", "poetry run", "pnpm --filter web exec", "python3 -u -m",
        "sudo env A=1 timeout 5 nice",
    ],
)  # fmt: skip
def test_looks_through_a_wrapper(prefix):
    assert commands(f"{prefix} tix list --all") == [("tix", "list", "--all")]


@pytest.mark.parametrize(
    "line",
    ["npm run tix", "make tix", "python tix.py -m x", "ssh host tix", "docker exec c tix",
     "command -v tix"],
)  # fmt: skip
def test_a_runner_is_no_wrapper(line):
    assert programs(line) == line.split()[0]


def test_reads_the_script_of_an_inner_shell():
    assert programs("a; bash -lc 'b | sh -c \"c\"'; d") == "a b c d"


@pytest.mark.parametrize(
    ("line", "argv"),
    [
        ("a b>out c", ("a", "b", "c")),
        ("a 2> err b c 2>&1", ("a", "b", "c")),
        ("if true; then a > out b; fi", ("a", "b")),
        ("(b && a -F - 2>&1)", ("a", "-F", "-")),
        ("(a -F - <<EOF\nb\nEOF\n)", ("a", "-F", "-")),
        ("(a -F - > out)", ("a", "-F", "-")),
        ('a "x \\" $y" z\\ z', ("a", 'x " $y', "z z")),
    ],
)
def test_arguments_are_unquoted_and_without_redirections(line, argv):
    assert commands(line)[-1] == argv


def test_reads_powershell():
    line = "$x = tix list; if ($x) { & 'C:\\My Tools\\a.exe' 'b; c' } | Select-Object -First 2"
    assert programs(line, "powershell") == "tix a Select-Object"


WORDS = st.lists(st.text("ab -=/$;&|'\"\\\n#é", min_size=1), max_size=4)


@given(WORDS, st.sampled_from(["{}", "({})", "if true; then {}; fi"]))
def test_quoted_words_come_back_with_or_without_the_grammar(words, frame):
    argv = ("tix", *words)
    assert commands(frame.format(shlex.join(argv)))[-1] == argv


def test_reads_only_the_first_commands_of_a_very_long_line():
    compiled = compile_flow("(a; b);" * 1000, "bash", WRAPPERS)
    assert len(compiled.commands) == flow.MAX_COMMANDS
    assert compiled.relays_status
    assert programs("a " + "x" * flow.MAX_LINE + "; b") == "a"


@pytest.mark.parametrize(("opening", "closing"), [("( ", " )"), ("x=$(", ")"), ("{ ", "; }")])
def test_nesting_has_a_limit(opening, closing):
    shallow = MAX_NESTING // 2
    assert programs(f"{opening * shallow}a{closing * shallow}; b") == "a b"
    assert programs(f"b; {opening * 1500}a{closing * 1500}") == "b"


@pytest.mark.parametrize(
    ("line", "launchers", "variables", "argv"),
    [
        ("mise x node@22 -- tix list -- a", ["mise x node@22 --"], "", "tix list -- a"),
        ("A=1 doppler run -c x -- env B=2 tix", ["doppler run -c x --", "env"], "A=1 B=2", "tix"),
        ("corepack pnpm exec tix", ["corepack", "pnpm exec"], "", "tix"),
        ("corepack enable", [], "", "corepack enable"),
        ("nix develop .#ci", [], "", "nix develop .#ci"),
        ("A=1 nix develop -c bash -c 'B=2 time tix'", ["nix develop -c", "time"], "A=1 B=2", "tix"),
        ("volta run --env A=1 tix C=3", ["volta run --env A=1"], "", "tix C=3"),
    ],
)  # fmt: skip
def test_a_command_knows_what_stood_before_its_program(line, launchers, variables, argv):
    (command,) = filter(None, compile_flow(line, "bash", WRAPPERS).commands)
    assert list(map(" ".join, command.launchers)) == launchers
    assert (" ".join(command.variables), " ".join(command.layers[-1])) == (variables, argv)
