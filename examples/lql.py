#!/usr/bin/env python3
"""A stand-in for a new build of lql, the CLI in the sample logs. It only parses its arguments."""

import argparse

RELATIONS = ("blocks", "blocked-by", "related", "relates")
SWITCH = {"action": "store_true"}


def build_parser(released: bool) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="lql", description="Query and change issues.")
    commands = parser.add_subparsers(dest="command", required=True)

    listing = commands.add_parser("list", help="List issues")
    listing.add_argument("--team")
    listing.add_argument("--state")
    how_many = listing.add_mutually_exclusive_group()
    how_many.add_argument("--limit", type=int)
    how_many.add_argument("--all", **SWITCH)
    add_formats(listing)

    search = commands.add_parser("search", help="Search issues by text")
    search.add_argument("query")
    add_formats(search)

    aliases = [] if released else ["show", "get"]
    view = commands.add_parser("view", aliases=aliases, help="Show one issue")
    view.add_argument("id")
    view.add_argument("--json", **SWITCH)

    create = commands.add_parser("create", help="Create an issue")
    create.add_argument("title", nargs="?")
    create.add_argument("--team")
    create.add_argument("--label")

    update = commands.add_parser("update", help="Change an issue")
    update.add_argument("id")
    update.add_argument("--state")
    update.add_argument("--label")

    comment = commands.add_parser("comment", help="Comment on an issue")
    comment.add_argument("id")
    comment.add_argument("body", nargs="?")

    relate = commands.add_parser("relate", help="Relate two issues")
    relate.add_argument("words", nargs=3, metavar="WORD", help="two ids and a relation")

    # The slip for `logmine verify` to find: `labels` is renamed, and has no alias.
    commands.add_parser("labels" if released else "tags", help="List labels")

    if not released:
        view.add_argument("--comments", **SWITCH)
        create.add_argument("--title", dest="named_title", help=argparse.SUPPRESS)
        update.add_argument("--team")
        comment.add_argument("--body", dest="named_body", help=argparse.SUPPRESS)
    return parser


def add_formats(command: argparse.ArgumentParser) -> None:
    formats = command.add_mutually_exclusive_group()
    formats.add_argument("--json", **SWITCH)
    formats.add_argument("--csv", **SWITCH)


def parse(words: list[str] | None = None, *, released: bool = False) -> argparse.Namespace:
    """Every check of a call's shape, and nothing that acts."""
    parser = build_parser(released)
    arguments = parser.parse_args(words)
    if arguments.command == "relate" and not set(arguments.words[1:]) & set(RELATIONS):
        parser.error(f"invalid relation: give one of {', '.join(RELATIONS)}")
    return arguments


if __name__ == "__main__":
    print(f"This example would now run `{parse().command}`.")
