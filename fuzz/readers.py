"""Fuzz the readers and redaction: no file may crash or hang them.

pip install atheris
python -m fuzz.readers -max_total_time=120 -timeout=10
"""

import json
import pkgutil
import random
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris
import msgspec

with atheris.instrument_imports(include=["logmine"]):
    import logmine.readers

    for module in pkgutil.walk_packages(logmine.readers.__path__, "logmine.readers."):
        import_module(module.name)  # a reader imports its parser late, past the instrumentation
    from logmine.readers.detect import read_log
    from logmine.readers.reading import Reading, Unreadable
    from logmine.records.call import Call
    from logmine.redact.calls import redact_call

from tests.readers.logs import jsonl, places
from tests.readers.samples import SAMPLES

ODD_VALUES = (None, True, -1, 1.5, 2**70, "", "\ud800", "²", "9" * 5000, [], [[]], {}, [{}])
LONGEST_STRING = 6000


def mutate(data, max_size, seed):
    """Mostly change one value of a record: changed bytes seldom get past the JSON parser."""
    choose = random.Random(seed)
    try:
        records = [json.loads(line) for line in data.splitlines()]
        spots = list(places(records))
        (container, key), (other, other_key) = choose.choices(spots, k=2)
    except (ValueError, IndexError, RecursionError):
        return atheris.Mutate(data, max_size)
    value, roll = container[key], choose.random()
    if roll < 0.1:
        return atheris.Mutate(data, max_size)
    if roll < 0.6 and isinstance(value, str):
        text = atheris.Mutate(value.encode(errors="replace"), LONGEST_STRING)
        container[key] = text.decode(errors="surrogateescape")
    elif roll < 0.8:
        container[key] = json.loads(json.dumps(other[other_key]))
    else:
        container[key] = choose.choice(ODD_VALUES)
    return jsonl(records)[:max_size]


def read(path, data):
    path.write_bytes(data)
    reading = Reading()
    with suppress(Unreadable):
        read_log(path, reading)
    for call in reading.calls.values():
        msgspec.convert(msgspec.structs.asdict(redact_call(call)), Call)


def main():
    with TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus")
        corpus.mkdir()
        for sample in SAMPLES:
            (corpus / sample.__name__).write_bytes(jsonl(sample()))
        arguments = [*sys.argv, "-max_len=30000", "-len_control=0", str(corpus)]
        atheris.Setup(
            arguments, lambda data: read(Path(folder, "log"), data), custom_mutator=mutate
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main()
