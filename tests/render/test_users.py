"""A page names no user, and says nothing false where a name is a word too."""

import html
import re

import pytest

import logmine
from logmine.render.text import one_line, shareable
from logmine.render.users import hiding
from tests.builder import Log

# `§` stands for the name.
ONLY_A_USER = [
    "§@laptop: Permission denied (publickey)",
    "Author: A <§@mail.test>",
    "cd: C:Users§app: No such file",
    "/mnt/data/home/§/app /Volumes/Disk/Users/§",
    "-rw-r--r--@ 1 § § 12 notes",
    "/tmp/pytest-of-§/pytest-1 ~§/bin",
    'FATAL: role "§" does not exist; USER=§ uid=501(§)',
]
WORDS = [
    "2>/dev/null; npm run dev; git push origin dev:main; ls ~/dev/app .dev.vars",
    "node: bad option; npx node@20 node@latest @types/node@next node_modules node@sha256:1f",
    "max retries; --max 5; Math.max(a)",
    "/home/dev/dev /mnt/home/developer",
]


@pytest.mark.parametrize("text", ONLY_A_USER)
@pytest.mark.parametrize("name", ["annika", "ann.lee", "dev", "node", "max", "jo", "Åsa"])
def test_any_name_goes_where_it_can_only_be_one(name, text):
    with hiding({name: False}):
        assert shareable(text.replace("§", name)) == text.replace("§", "<user>")


@pytest.mark.parametrize("text", WORDS)
def test_a_name_that_is_a_word_stays_as_a_word(text):
    expected = shareable(text)
    with hiding({"dev": False, "node": False, "max": False, "user": False}):
        assert shareable(text) == expected


@pytest.mark.parametrize(
    ("logged", "shown"),
    [
        ("--to ann /data/ann/x ann_db ANN", "--to <user> /data/<user>/x <user>_db <user>"),
        (r"Anns-MacBook a\nann %2Fann%2F", r"<user>s-MacBook a\n<user> %2F<user>%2F"),
        ("cannot annotate joann, CANNOT ANNOTATE", "cannot annotate joann, CANNOT ANNOTATE"),
        ("bo-li and Bo Li", "<user> and <user>"),
    ],
)  # fmt: skip
def test_any_other_name_goes_wherever_it_is_a_word_of_its_own(logged, shown):
    with hiding({"ann": False, "bo.li": False}):
        assert shareable(logged) == shown
    assert shareable(logged) == logged


def test_a_name_goes_before_a_line_is_cut():
    with hiding({"annika": False}):
        assert one_line("ask annika now", 9) == "ask <use…"


def failing(tmp_path, cwd, message):
    for number in range(6):
        log = Log(f"s{number}", cwd=cwd)
        log.now = log.now.replace(day=number + 1)
        log.bash(f"tix show {message}", f"error: unexpected argument '{message}' found", 2)
        log.bash("tix show").write(tmp_path / "logs" / f"{number}.jsonl")
    return {"logs": tmp_path / "logs"}


@pytest.mark.parametrize("cwd", ["/home/annika/a", r"D:\Users\annika", "/mnt/x/home/annika/home/b"])
def test_no_page_names_the_owner_of_a_logged_folder(tmp_path, cli, cwd):
    logmine.ingest(failing(tmp_path, cwd, "annika@laptop")["logs"])
    errors, compared = logmine.errors("tix"), logmine.compare("tix", at="2026-03-04")
    shown = logmine.show(errors.calls["id"][0])
    for result in (logmine.report(), logmine.suggest("tix"), errors, compared.after, shown):
        pages = [result.to_html(), result.to_markdown(), result._repr_html_()]
        assert "annika" not in "".join(pages)
    assert "<user>@laptop" in html.unescape(errors.to_html())
    assert "annika@laptop" in str(errors)
    assert "<user>@laptop" in cli("sql", "SELECT command FROM calls", "--format", "markdown").out


def test_a_service_account_leaves_the_program_its_name(tmp_path):
    page = logmine.errors("tix", **failing(tmp_path, "/home/tix", "tix@box")).to_markdown()
    assert "tix show <user>@box" in page
    assert not re.search("<user>(?!@box)", page)


def test_a_result_knows_only_the_users_of_its_own_logs(tmp_path):
    logmine.errors(**failing(tmp_path, "/home/annika", "x"))
    assert "annika" in logmine.errors(**failing(tmp_path, "/root", "annika")).to_markdown()
