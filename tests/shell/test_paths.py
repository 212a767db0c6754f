import itertools
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logmine.shell.flow import compile_flow
from logmine.shell.paths import ANYTHING, FAILS, SKIPPED, SUCCEEDS, trace


def fates(line, ending):
    flow = compile_flow(line, "bash", {})
    paths = trace(flow, [ANYTHING] * len(flow.commands), ending)
    return paths and paths.fates


def test_a_successful_chain_ran_whole():
    assert fates("a && b", SUCCEEDS) == [SUCCEEDS, SUCCEEDS]


def test_a_failed_chain_may_have_stopped_anywhere():
    assert fates("a && b", FAILS) == [SUCCEEDS | FAILS, FAILS | SKIPPED]


def test_errexit_makes_a_list_a_chain():
    assert fates("set -e; a; b", SUCCEEDS)[1:] == [SUCCEEDS, SUCCEEDS]


def test_no_path_fits_an_impossible_ending():
    assert fates("a; exit 0", FAILS) is None


TEMPLATES = st.recursive(
    st.sampled_from(["@ 0", "@ 1"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from([
            "{} && {}", "{} || {}", "{}; {}", "{} | {}", "( {} ) && {}", "{{ {}; }} || {}",
            "if {}; then {}; fi", "if ! ( {} ); then @ 0; else {}; fi",
        ]),
        inner,
        inner,
    ),
    max_leaves=6,
)  # fmt: skip


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@given(TEMPLATES)
def test_what_bash_does_is_a_path_through_the_flow(template):
    numbers = itertools.count()
    line = "".join(f"step {next(numbers)}" if c == "@" else c for c in template)
    script = f"step() {{ echo $1 >&2; return $2; }}; {line}"
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=False)
    flow = compile_flow(line, "bash", {})
    happened = [
        (FAILS if status == "1" else SUCCEEDS) if number in done.stderr.split() else SKIPPED
        for _, number, status in (command.layers[0] for command in flow.commands)
    ]
    assert trace(flow, happened, FAILS if done.returncode else SUCCEEDS).fates == happened
