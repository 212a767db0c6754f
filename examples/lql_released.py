#!/usr/bin/env python3
"""A stand-in for the released lql, which had none of the new names, and still had `labels`."""

from lql import parse

print(f"This example would now run `{parse(released=True).command}`.")
