"""Real argparse and typer programs, before and after a change."""

import pytest

from tests.verification.builds import statuses

ARGPARSE = """
    import argparse
    tix = argparse.ArgumentParser(prog="tix")
    tix.add_argument("--config")
    commands = tix.add_subparsers(dest="command", required=True)
    def command(group, name, *arguments, **settings):
        parser = group.add_parser(name, description="Once had --stale and --team.", **settings)
        for argument in arguments:
            parser.add_argument(argument)
        return parser
    view = command(commands, "view", "id", aliases=["show"] if NEW else [])
    view.add_argument("--raw", action="store_true", help=argparse.SUPPRESS if NEW else "Raw")
    dep = command(commands, "dep").add_subparsers(dest="action", required=True)
    command(dep, "add", "id")
    if NEW:
        view.add_argument("--comments", action="store_true")
        view.add_argument("--note", help=argparse.SUPPRESS)
    else:
        view.add_argument("--stale", action="store_true")
        command(dep, "remove", "id")
    work(tix.parse_args())
"""

TYPER = """
    import typer
    # One build has the help of each layout. The plain one is printed in a third of the time.
    tix, dep = typer.Typer(rich_markup_mode="rich" if NEW else None), typer.Typer()
    tix.add_typer(dep, name="dep")
    @tix.callback()
    def main(config: str = ""): ...
    @dep.command()
    def add(id: str): work()
    if NEW:
        @tix.command("show", hidden=True)
        @tix.command(help="Once had --stale and --team.")
        def view(
            id: str,
            raw: bool = typer.Option(False, hidden=True),
            comments: bool = False,
            note: str = typer.Option("", hidden=True),
        ): work()
    else:
        @tix.command()
        def view(id: str, raw: bool = False, stale: bool = False): work()
        @dep.command()
        def remove(id: str): work()
    tix(prog_name="tix")
"""

REJECTED = ("show", "get", "view --comments", "view --note", "view --team")
BEFORE = dict.fromkeys(REJECTED, "still_rejected")
AFTER = BEFORE | {
    "show": "fixed",
    "view --comments": "fixed",
    "view --note": "fixed",
    "view --stale": "broken",
    "dep remove": "broken",
}


@pytest.mark.parametrize("source", [ARGPARSE, TYPER], ids=["argparse", "typer"])
@pytest.mark.parametrize(("new", "expected", "errors"), [(False, BEFORE, 5), (True, AFTER, 4)])
def test_every_form_gets_its_true_status(bench, source, new, expected, errors):
    bench.build(f"\n    NEW = {new}{source}", isolated=source is ARGPARSE)
    bench.worked(
        "tix --config private view private --raw",
        "tix view private --stale",
        "tix dep add private",
        "tix dep remove private",
    )
    for form in REJECTED:
        value = "private" if form.endswith(("--note", "--team")) else ""
        bench.lacked(f"tix {form} {value} private", form.split()[-1])
    found = bench.verify()
    assert statuses(found) == expected
    assert (found["calls"], found["errors"], found["forecast"]["errors"]) == (9, 5, errors)
    assert bench.notes("work") == []
    assert not any("private" in start for start in bench.notes("starts"))


def flat(settings="", parse="parse_args"):
    return f"""
        import argparse
        tix = argparse.ArgumentParser(prog="tix")
        tix.add_argument("-a", "--all", action="store_true")
        tix.add_argument("-m", "--message")
        tix.add_argument("--color", nargs="?")
        {settings}
        work(tix.{parse}())
    """


def test_abbreviations_that_argparse_accepts_are_not_broken(bench):
    bench.build(flat())
    bench.worked("tix --al", "tix --mess hello", "tix --col", "tix --gone")
    assert statuses(bench.verify()) == {"--gone": "broken"}


def test_an_abbreviation_that_has_become_ambiguous_is_broken(bench):
    bench.build(flat('tix.add_argument("--alert")'))
    bench.worked("tix --al")
    assert statuses(bench.verify()) == {"--al": "broken"}


def test_clusters_are_split_and_attached_values_are_not_sent(bench):
    bench.build(flat())
    bench.worked("tix -amprivate", "tix -aw", "tix --message=private", "tix -- --private")
    assert statuses(bench.verify()) == {"-w": "broken"}
    assert {"-p", "--private"}.isdisjoint(" ".join(bench.notes("starts")).split())
    assert "private" not in str(bench.notes("starts"))


def test_the_choices_of_a_first_argument_serve_as_subcommands(bench):
    bench.build(flat('tix.add_argument("action", choices=["start", "halt"])'))
    bench.worked("tix start --all", "tix stop")
    bench.lacked("tix halt", "halt")
    assert statuses(bench.verify()) == {"stop": "broken", "halt": "fixed"}


def test_flags_that_a_wrapper_lets_pass_are_not_broken(bench):
    bench.build(flat(parse="parse_known_args"))
    bench.worked("tix --last-failed", "tix --no-header")
    assert set(statuses(bench.verify()).values()) == {"undecided"}


def test_a_command_line_for_another_program_is_not_probed(bench):
    bench.build(flat('tix.add_argument("line", nargs=argparse.REMAINDER)'))
    bench.worked("tix private --last-failed")
    assert statuses(bench.verify()) == {"--last-failed": "undecided"}
    assert bench.notes("work") == []
    assert "private" not in str(bench.notes("starts"))


@pytest.mark.parametrize(
    "settings",
    ['"allow_interspersed_args": False', '"ignore_unknown_options": True'],
    ids=["stops at an argument", "takes any flag"],
)
def test_a_typer_command_that_passes_flags_on_is_not_broken(bench, settings):
    source = f"""
        import typer
        tix = typer.Typer(add_completion=False, rich_markup_mode=None)
        tix.command(context_settings={{"allow_extra_args": True, {settings}}})(lambda: work())
        tix(prog_name="tix")
    """
    bench.build(source, isolated=False)
    bench.worked("tix ./script --last-failed")
    assert statuses(bench.verify()) == {"--last-failed": "undecided"}
    assert bench.notes("work") == []
