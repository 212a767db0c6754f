"""Fuzz the attribution of shell calls: `python fuzz/attribution.py -max_total_time=120`.

Needs atheris. An input is a byte of options, a command line, a NUL and the output.
"""

import sys
import tempfile
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parent.parent))
with atheris.instrument_imports(include=["logmine"]):
    from logmine.records.call import Status
    from tests.classify.calls import BOOK, assert_coherent, shell_call

STATUSES = (Status.SUCCEEDED, Status.FAILED, Status.TIMED_OUT, Status.UNREPORTED)
EXIT_CODES = (None, 1, 2, 127)
LINES = (
    "cd app && tool list --wide 2>&1 | head -3; echo done",
    'for f in *.py; do if ! tool view "$f"; then exit 1; fi; done',
    "x=$(tool get `id`) || { echo no; exit $?; }",
    "tool create \"$(cat <<'EOF'\ntext\nEOF\n)\" &\nwait",
    "f() { sudo -u a env B=1 timeout 5 tool; }; case $1 in a) f;; esac",
    "set -e; bash -c 'uv run python -m tool x' > out",
)


def test_one_input(data: bytes) -> None:
    if data:
        options = data[0]
        line, _, output = data[1:].decode(errors="replace").partition("\0")
        shell = "powershell" if options & 16 else "bash"
        status, code = STATUSES[options & 3], EXIT_CODES[options >> 2 & 3]
        assert_coherent(shell_call(line, output, status=status, exit_code=code, shell=shell))


def write_seeds(folder: Path) -> None:
    for number, rule in enumerate(BOOK.rules):
        example = rule.examples[0]
        output = example if isinstance(example, str) else example.output
        text = f"{LINES[number % len(LINES)]}\0{output}"
        (folder / rule.id).write_bytes(bytes([number % 16]) + text.encode())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        write_seeds(Path(corpus))
        atheris.Setup([*sys.argv, "-timeout=5", corpus], test_one_input)
        atheris.Fuzz()
