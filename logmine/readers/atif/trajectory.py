"""Read a trajectory and its subagents' trajectories, and give each call its step's context."""

from typing import Any

from msgspec.structs import replace

from logmine.readers.atif import AGENT
from logmine.readers.atif.other_agents import read_calls
from logmine.readers.atif.replay import REPLAYS
from logmine.readers.atif.steps import Exchange, Step, steps_of
from logmine.readers.loose import mapping, mappings, sequence, text
from logmine.readers.reading import Reading, milliseconds
from logmine.readers.request import with_usage
from logmine.records.call import Call, Origin


def read_trajectory(root: dict[str, Any], reading: Reading) -> None:
    pending = [(root, "")]
    for trajectory, parent_session in pending:
        name = text(mapping(trajectory.get("agent")).get("name")) or AGENT
        steps = list(steps_of(trajectory, trusts_ids=name in REPLAYS))
        run = _run(trajectory, name, parent_session, steps[0].key if steps else "")
        replayed = Reading(warnings=reading.warnings)
        REPLAYS.get(name, read_calls)(steps, run, replayed)
        places = {each.id: (step, each) for step in steps for each in step.exchanges}
        for call in replayed.calls.values():
            if call.call_id in places:
                reading.add(reading.dated(_in_context(call, run, *places[call.call_id])))
        subagents = mappings(trajectory.get("subagent_trajectories"))
        pending += [(subagent, run.session_id) for subagent in subagents]


def _run(trajectory: dict[str, Any], name: str, parent_session: str, first_key: str) -> Call:
    """What all of a trajectory's calls share."""
    agent = mapping(trajectory.get("agent"))
    extra, version = mapping(agent.get("extra")), text(agent.get("version"))
    session_id, own_id = text(trajectory.get("session_id")), text(trajectory.get("trajectory_id"))
    if session_id in (name, "unknown"):  # what a converter writes where it has none
        session_id = ""
    return Call(
        id="",
        agent=name,
        session_id=parent_session or session_id or own_id or first_key,
        subagent_id=(own_id or session_id or first_key) if parent_session else "",
        cwd=text(extra.get("cwd") or next(iter(sequence(extra.get("cwds"))), None)) or None,
        model=text(agent.get("model_name")) or None,
        version=None if version in ("", "unknown") else version,
    )


def _in_context(call: Call, run: Call, step: Step, exchange: Exchange) -> Call:
    extra, metrics = mapping(step.fields.get("extra")), mapping(step.fields.get("metrics"))
    cwd = call.cwd or text(extra.get("cwd")) or run.cwd
    sidechain = (text(extra.get("agent_id")) or "sidechain") if extra.get("is_sidechain") else ""
    # Codex's other records of a run key its commands in ways of their own.
    shares_ids = exchange.id == exchange.logged_id and call.agent != "codex"
    return replace(
        with_usage(
            call, *map(metrics.get, ("prompt_tokens", "cached_tokens", "completion_tokens"))
        ),
        call_id=exchange.logged_id,
        session_id=run.session_id,
        subagent_id=run.subagent_id or sidechain,
        message_id=step.key,
        started_at=milliseconds(step.fields.get("timestamp")),
        project=run.cwd or cwd,
        cwd=cwd,
        model=text(step.fields.get("model_name")) or run.model,
        version=run.version,
        origin=Origin.COPY if shares_ids else Origin.CONVERSION,
    )
