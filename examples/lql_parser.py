#!/usr/bin/env python3
"""A parse-only entry point, for `logmine verify lql --parser examples/lql_parser.py`."""

import json
import sys

from lql import parse

parse(json.load(sys.stdin)[1:])
