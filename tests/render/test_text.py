import pytest
from hypothesis import given
from hypothesis import strategies as st

from logmine.phrasing import plural
from logmine.render.text import clean, duration, one_line, percent, rough, shorten_home


@pytest.mark.parametrize(
    ("logged", "shown"),
    [
        ("\x1b[1;31merror\x1b[0m: no", "error: no"),
        ("\x1b]8;;http://example.com\x1b\\text\x1b]8;;\x1b\\", "text"),
        ("\x1b]0;title\x07after", "after"),
        ("\x1b]0;never ended\nnext line", "\nnext line"),
        ("\x9b2Ja\x1b(Bb\x1bcc", "abc"),
        ("a\r\nb\tc\x00\x08", "a\nb\tc"),
        ("\u202eevil\u202c \u2066x\u2069 a\u200bb\ufeff\U000e0041\ud800", "evil x ab"),
        ("naïve 界 ✓ [red]", "naïve 界 ✓ [red]"),
    ],
)
def test_clean_keeps_only_what_is_visible(logged, shown):
    assert clean(logged) == shown


@given(st.text(st.sampled_from("\x1b[]0;m\x07\\\u200b\x9ba\n") | st.characters()))
def test_cleaning_leaves_nothing_for_a_second_pass(text):
    assert clean(clean(text)) == clean(text)
    assert "\x1b" not in clean(text)


@pytest.mark.parametrize(
    ("logged", "shown"),
    [
        ("cd /home/ann/app && ls /Users/bo.li/x", "cd ~/app && ls ~/x"),
        ("in /home/ann.", "in ~."),
        ("--out=/root/x '/var/home/ann'", "--out=~/x '~'"),
        ("cc -I/home/ann/include", "cc -I~/include"),
        ("file:///Users/ann/x", "file://~/x"),
        (r"C:\Users\Ann Lee\app and c:/users/bo/x", r"~\app and ~/x"),
        (r"C:\\Users\\ann\\app", r"~\\app"),
        (r"cd C:\Users\ann && dir", "cd ~ && dir"),
        ("/mnt/c/Users/ann/x /c/Users/ann", "~/x ~"),
        ("/Users/ann/.claude/projects/-Users-ann-app", "~/.claude/projects/~-app"),
    ],
)
def test_anybodys_home_folder_is_shortened(logged, shown):
    assert shorten_home(logged) == shown


@pytest.mark.parametrize(
    "text", ["https://example.com/home/page", "src/home/index.ts", "/rootfs/etc", "./root", "/home"]
)
def test_other_paths_are_left_alone(text):
    assert shorten_home(text) == text


def test_our_own_home_folder_is_shortened_wherever_it_is(home):
    assert shorten_home(f"{home}/x {home}-other") == f"~/x {home}-other"


def test_one_line_shortens_before_it_cuts():
    assert one_line("cat\n  /home/ann/notes.txt", 10) == "cat ~/not…"


def test_a_percentage_is_never_rounded_to_none_or_all():
    shares = [0, 0.0001, 210 / 1324, 0.9999, 1]
    assert list(map(percent, shares)) == ["0.0%", "<0.1%", "15.9%", ">99.9%", "100.0%"]


def test_figures_read_as_people_write_them():
    assert [plural(1, "call"), plural(1324, "call")] == ["1 call", "1,324 calls"]
    assert list(map(duration, [7, 59.7, 3599, 7500])) == ["7 s", "1 min", "1 h 0 min", "2 h 5 min"]
    assert list(map(rough, [0, 87, 712_345])) == ["0", "87", "710,000"]
