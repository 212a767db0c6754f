"""What agents send to `desk`, an invented MCP server for a help desk, and what comes back."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

SERVER = "mcp__desk__"
SUBJECTS = ("Refund not received", "Cannot log in", "Invoice is wrong", "App crashes on start")
STATUSES = ("open", "on_hold", "solved")


@dataclass(frozen=True)
class ToolCall:
    tool: str
    arguments: dict[str, object]
    result: str
    is_error: bool = False


Story = list[ToolCall]


class Desk:
    def __init__(self, random: Random) -> None:
        self.random = random

    def ticket(self) -> int:
        return self.random.randrange(1000, 9000)

    def routine(self) -> Story:
        subject, status = self.random.choice(SUBJECTS), self.random.choice(STATUSES)
        return [
            self.random.choice((
                ok("get_ticket", ticket_id=self.ticket()),
                ok("get_ticket", ticket_id=self.ticket()),
                ok("search_tickets", query=subject, limit=10),
                ok("update_ticket", ticket_id=self.ticket(), status=status),
                ok("create_ticket", subject=subject, queue="support", tags=["web"]),
            ))
        ]  # fmt: skip

    def other_name(self) -> Story:
        ticket = self.ticket()
        return [
            rejected("get_ticket", "ticket_id", expected("number", "undefined"), id=ticket),
            ok("get_ticket", ticket_id=ticket),
        ]

    def quoted_number(self) -> Story:
        query, limit = self.random.choice(SUBJECTS), self.random.choice((5, 20))
        problem = expected("number", "string")
        return [
            rejected("search_tickets", "limit", problem, query=query, limit=str(limit)),
            ok("search_tickets", query=query, limit=limit),
        ]

    def quoted_list(self) -> Story:
        fields = {"subject": self.random.choice(SUBJECTS), "queue": "support"}
        problem, tags = expected("array", "string"), ["billing", "vip"]
        return [
            rejected("create_ticket", "tags", problem, **fields, tags=json.dumps(tags)),
            ok("create_ticket", **fields, tags=tags),
        ]

    def near_miss(self, status: str) -> Story:
        ticket = self.ticket()
        problem = "Invalid option: expected one of " + "|".join(map(json.dumps, STATUSES))
        return [
            rejected("update_ticket", "status", problem, ticket_id=ticket, status=status),
            ok("update_ticket", ticket_id=ticket, status="on_hold"),
        ]

    def no_queue(self) -> Story:
        subject = self.random.choice(SUBJECTS)
        return [
            rejected("create_ticket", "queue", expected("string", "undefined"), subject=subject),
            ok("create_ticket", subject=subject, queue="support"),
        ]

    def no_assignee(self) -> Story:
        fields = {"ticket_id": self.ticket(), "status": "open"}
        return [
            rejected("update_ticket", "", 'Unrecognized key: "assignee"', **fields, assignee="me"),
            ok("update_ticket", **fields),
        ]

    def other_tool(self) -> Story:
        query, tool = self.random.choice(SUBJECTS), f"{SERVER}find_tickets"
        message = f"<tool_use_error>Error: No such tool available: {tool}</tool_use_error>"
        return [ToolCall(tool, {"query": query}, message, True), ok("search_tickets", query=query)]

    def unflagged(self) -> Story:
        ticket = self.ticket()
        result = json.dumps({"success": False, "error": f"Ticket {ticket} not found"})
        return [ToolCall(f"{SERVER}get_ticket", {"ticket_id": ticket}, result)]

    def bug(self) -> Story:
        message = "Cannot read properties of null (reading 'email')"
        return [ToolCall(f"{SERVER}get_ticket", {"ticket_id": self.ticket()}, message, True)]


def ok(tool: str, **arguments: object) -> ToolCall:
    return ToolCall(SERVER + tool, arguments, '{"success": true}')


def rejected(tool: str, parameter: str, problem: str, /, **arguments: object) -> ToolCall:
    """In the words of the TypeScript SDK."""
    message = f"Input validation error: Invalid arguments for tool {tool}: {problem}"
    place = f" at {parameter}" if parameter else ""
    return ToolCall(SERVER + tool, arguments, f"MCP error -32602: {message}{place}", True)


def expected(wanted: str, given: str) -> str:
    return f"Invalid input: expected {wanted}, received {given}"


def server_sessions(random: Random, sessions: int) -> list[list[Story]]:
    desk = Desk(random)
    plan: list[tuple[int, Callable[[], Story]]] = [
        (7, desk.other_name),
        (6, desk.quoted_number),
        (3, desk.quoted_list),
        (3, partial(desk.near_miss, "on-hold")),
        (2, partial(desk.near_miss, "On Hold")),
        (4, desk.no_queue),
        (4, desk.no_assignee),
        (3, desk.other_tool),
        (6, desk.unflagged),
        (2, desk.bug),
        (128, desk.routine),
    ]
    stories = [story() for count, story in plan for _ in range(count)]
    random.shuffle(stories)
    return [stories[start::sessions] for start in range(sessions)]
