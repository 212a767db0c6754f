"""Build calls and classify them with the built-in rules."""

from logmine.classify.rules.book import load_rulebook
from logmine.classify.verdicts import classify
from logmine.records.call import Call, Status
from logmine.records.verdict import Misuse

BOOK = load_rulebook()


def shell_call(command, output="", *, shell="bash", **ending):
    return Call(id="", agent="", tool="Bash", shell=shell, command=command, output=output, **ending)


def run(command, output="", exit=0, *, book=BOOK, **fields):
    """The verdict on a shell call that ended so."""
    ending = {"status": Status.FAILED if exit else Status.SUCCEEDED, "exit_code": exit}
    return classify(shell_call(command, output, **ending | fields), book)


def use_tool(tool, output, *, status=Status.FAILED, book=BOOK, **fields):
    return classify(Call(id="", agent="", tool=tool, output=output, status=status, **fields), book)


def outcomes(verdict):
    """Such as `cd:error tix:not_run`."""
    return " ".join(f"{each.program}:{each.outcome}" for each in verdict.invocations)


def assert_coherent(call):
    """What must hold of the verdict on any call at all."""
    verdict = classify(call, BOOK)
    invocations = verdict.invocations
    assert [each.position for each in invocations] == list(range(len(invocations)))
    for judgement in (verdict, *invocations):
        is_error = judgement.outcome == "error"
        assert (judgement.category is not None) == is_error
        assert is_error or not (judgement.masked or judgement.token)
        assert judgement.category != "interface" or judgement.kind in set(Misuse)
    assert all(each.program and each.argv for each in invocations)
    blamed = [each.program for each in invocations if each.outcome == "error"]
    if verdict.outcome == "error":
        assert verdict.program is None or verdict.program in blamed
    else:
        assert not blamed
    if call.status in (Status.FAILED, Status.TIMED_OUT):
        assert verdict.outcome == "error"
        assert not verdict.masked
    if call.status is Status.SUCCEEDED:
        assert verdict.outcome == ("error" if verdict.masked else "ok")
