"""Validate logged arguments against a JSON Schema, when some values were not stored."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from logmine.records.arguments import omitted
from logmine.records.forms import Typed
from logmine.records.verdict import Outcome
from logmine.verification.checks import Answer
from logmine.verification.results import Basis

if TYPE_CHECKING:
    from jsonschema import ValidationError

_NOT_STORED = Answer.unknown("The schema has a rule for a value that was not stored.")
# These only lead to other rules, or check nothing.
_NO_RULE = ("$ref", "$dynamicRef", "allOf", "anyOf", "oneOf", "not", "if", "format")
_COMPARE_WHOLE_VALUES = ("enum", "const", "uniqueItems")
# Under these, letting an unknown value pass one rule can make it fail another.
_CHOOSING = frozenset(("oneOf", "not", "then", "else"))


class _Unstored(Struct, eq=False):
    parameter: str
    type: str | None  # None if even that is unknown
    doubts: set[str]  # it gets the parameter if a rule looks at the value

    def __repr__(self) -> str:
        return f"this {self.type or 'value'}"


def faults_in(typed: Typed, schema: dict[str, Any]) -> list[tuple[str, Answer]]:
    """Each parameter that the schema refuses, or cannot be applied to."""
    from jsonschema import SchemaError, validators
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    doubts: set[str] = set()
    if typed.arguments is not None:
        arguments = _marked(json.loads(typed.arguments), "", doubts)
    elif typed.parameters:  # an earlier release stored only the names
        arguments = {name: _Unstored(name, None, doubts) for name in typed.parameters}
    else:
        arguments = _Unstored("", "object", doubts)
    try:
        draft = validators.validator_for(schema, default=validators.Draft202012Validator)
        _check_schema(draft, json.dumps(schema))
        # With `$schema` left in, a reference to the root would go back to the plain validator.
        rules = {key: value for key, value in schema.items() if key != "$schema"}
        # With an empty registry, a `$ref` to an address fails instead of being fetched.
        errors = list(_tolerant(draft)(rules, registry=Registry()).iter_errors(arguments))
    except (SchemaError, Unresolvable, re.error, RecursionError) as error:
        cause = str(getattr(error, "message", error)).partition("\n")[0]
        return [("", Answer.unknown(f"The tool's schema cannot be applied: {cause}"))]
    faults = {name: _answer(error, doubts) for error in errors for name in _names(error)}
    return list((dict.fromkeys(sorted(doubts), _NOT_STORED) | faults).items())


def answer_for_name(parameter: str, schema: dict[str, Any]) -> Answer:
    """Whether a tool has the parameter, whatever its value."""
    call = Typed(outcome=Outcome.OK, failed=False, parameters=(parameter,))
    if (fault := dict(faults_in(call, schema)).get(parameter)) and fault.refuses:
        return fault
    declared = (part.get("properties") for part in _nested(schema) if isinstance(part, dict))
    if any(isinstance(names, dict) and parameter in names for names in declared):
        return Answer.accepted("The schema has this parameter.", Basis.SCHEMA)
    return Answer.unknown("The schema neither has this parameter nor forbids it.")


def _marked(value: Any, name: str, doubts: set[str]) -> Any:
    if isinstance(value, dict):
        prefix = f"{name}." if name else ""
        return {key: _marked(item, prefix + key, doubts) for key, item in value.items()}
    if isinstance(value, list):
        return [_marked(item, name, doubts) for item in value]
    if marker := omitted(value):
        return _Unstored(name, marker.type, doubts)
    if isinstance(value, str) and "[REDACTED]" in value:
        # Where all of a value was redacted, it may have been a number.
        return _Unstored(name, None if value == "[REDACTED]" else "string", doubts)
    return value


@cache
def _check_schema(draft: Any, schema: str) -> None:
    draft.check_schema(json.loads(schema), format_checker=None)


@cache
def _tolerant(draft: Any) -> Any:
    """A validator that lets a value that was not stored pass every rule but its type."""
    from jsonschema import validators

    def guarded(keyword: str, rule: Callable[..., Any]) -> Callable[..., Any]:
        def apply(validator: Any, setting: Any, value: Any, schema: Any) -> Any:
            if keyword == "type" and isinstance(value, _Unstored) and value.type:
                names = [setting] if isinstance(setting, str) else setting
                return None if value.type in names else rule(validator, setting, value, schema)
            if keyword == "multipleOf" and type(value) in (int, float):
                # As decimals, which JSON numbers are: in binary, 0.07 is no multiple of 0.01.
                is_multiple = Fraction(str(value)) % Fraction(str(setting)) == 0
                return None if is_multiple else rule(validator, setting, value, schema)
            is_looked_at = isinstance(value, _Unstored) or keyword in _COMPARE_WHOLE_VALUES
            parts = _nested(value) if is_looked_at else ()
            unstored = [part for part in parts if isinstance(part, _Unstored)]
            for each in unstored:
                each.doubts.add(each.parameter)
            return None if unstored else rule(validator, setting, value, schema)

        return apply

    keywords = draft.VALIDATORS.keys() - _NO_RULE
    return validators.extend(draft, {key: guarded(key, draft.VALIDATORS[key]) for key in keywords})


def _nested(value: object) -> Iterator[object]:
    """A JSON value, and all that it holds at any depth."""
    yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _nested(item)


def _names(error: ValidationError) -> list[str]:
    """The parameters at fault, such as `filter.state`."""
    path = [part for part in error.absolute_path if isinstance(part, str)]
    names = []
    if error.validator == "required":
        names = [name for name in error.validator_value if name not in error.instance]
    elif error.validator in ("additionalProperties", "unevaluatedProperties"):
        names = [name for name in error.instance if repr(name) in error.message]
    return [".".join([*path, name]) for name in names] or [".".join(path)]


def _answer(error: ValidationError, doubts: set[str]) -> Answer:
    if doubts and not _CHOOSING.isdisjoint(error.absolute_schema_path):
        return _NOT_STORED
    if error.validator in ("type", "anyOf") and isinstance(error.instance, str):
        with suppress(ValueError):
            value = json.loads(error.instance)
            if not isinstance(value, str) and _would_fit(value, error.schema):
                return Answer.unknown("It is JSON in a string, which only some servers convert.")
    return Answer.refused(error.message, Basis.SCHEMA)


def _would_fit(value: object, schema: Any) -> bool:
    """Whether the value has a type that the schema names."""
    from jsonschema import Draft202012Validator

    choices = (schema, *schema.get("anyOf", ()))
    types = [each.get("type") for each in choices if isinstance(each, dict)]
    return any(Draft202012Validator({"type": each}).is_valid(value) for each in types if each)
