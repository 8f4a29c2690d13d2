"""pydantic-core's validators and serializers for one node, with its errors as ours."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any

from shapeshift._core import errors, messages
from shapeshift._core.call.faults import MOST_FAULTS
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.classes.recording import Step
from shapeshift._core.codecs.handover import Chain, LibraryCall, Stash, is_json
from shapeshift._core.codecs.values import secrets
from shapeshift._core.errors import SerializationError
from shapeshift.mapping.pydantic import nodes
from shapeshift.mapping.pydantic.nodes import Changes, Node, Schema
from shapeshift.mapping.shapes import ANY, UnmappableError

_MASK = "**********"
_TOLD = {"data", "field_name", "config", "mode", "context"}
_LONGEST_REASON = 300
# pydantic's messages for these repeat the input, or a part of it.
_REPEAT_INPUT = ("uuid_parsing", "zoneinfo_str", "import_error", "byte_size_unit", "bytes_invalid_encoding")
_REPEAT_INPUT += ("timezone_offset",)  # type: ignore[assignment]
# Our codes, by how the names of pydantic's end.
_CODES = (
    ("type", ("_type", "int_parsing", "float_parsing", "bool_parsing", "int_from_float", "none_required")),
    ("constraint", ("_than", "_than_equal", "too_short", "too_long", "multiple_of", "pattern_mismatch")),
    ("choice", ("enum", "literal_error")),
    ("tag", ("union_tag_invalid", "union_tag_not_found")),
    ("unknown", ("extra_forbidden", "unexpected_keyword_argument")),
    ("raised", ("value_error", "assertion_error")),
)


def _core() -> Any:
    return sys.modules["pydantic_core"]


def missing_sentinel() -> Any:
    """What stands for a member that is absent, in the versions that have such a thing."""
    return getattr(_core(), "MISSING", NotImplemented)


def adapter(annotation: Any, label: str) -> Any:
    """pydantic's own reading of an annotation."""
    nodes.require_version(label)
    # A model has its own configuration, and refuses another.
    for config in ({"arbitrary_types_allowed": True}, None):
        try:
            return sys.modules["pydantic"].TypeAdapter(annotation, config=config)
        except (TypeError, RuntimeError, ValueError) as error:
            why = str(error).partition("\n")[0]
    raise UnmappableError(f"pydantic cannot validate {label}: {why}")


# Validating


def of_function(function: Callable[[Any], Any], label: str) -> LibraryCall:
    """A validator that is called with no help from pydantic, until it raises."""

    call = LibraryCall(functools.partial(_explain_raised, label), None)
    call.of_value = function
    return call


def as_steps(node: Node, constants: tuple[Any, ...], label: str) -> tuple[Step, ...] | None:
    """What is left of a member's node, if that is only validators after it, whose `info` we can give in full."""
    told = {name for name, found in vars(_core().core_schema.ValidationInfo).items() if isinstance(found, property)}
    steps, skips_none = [], False
    while node is not nodes.ANY_NODE:
        if node["type"] == "nullable":
            skips_none = True
        elif node["type"] == "function-after" and not nodes.signals(node) and told <= _TOLD:
            function, explain = node["function"], functools.partial(_explain_raised, label)
            steps.append(
                Step(function["function"], explain, None if function["type"] == "no-info" else constants, skips_none)
            )
        else:
            return None
        node = node["schema"]
    return tuple(steps[::-1])


def _explain_raised(label: str, error: Exception, value: Any) -> Exception:
    is_refusal = isinstance(error, (ValueError, AssertionError)) and not isinstance(error, _core().ValidationError)
    return _explain(label, _replayed(error) if is_refusal else error, value)


def _replayed(error: Exception) -> Exception:
    """What pydantic makes of an exception that a validator has raised."""
    try:
        _raiser()(error)
    except Exception as made:
        return made.with_traceback(None)
    return error


@functools.cache
def _raiser() -> Any:
    def throw(error: Exception) -> None:
        raise error

    return _core().SchemaValidator(_core().core_schema.no_info_plain_validator_function(throw)).validate_python


def after_validator(mark: Any) -> LibraryCall:
    """An `AfterValidator` as a function of the value."""
    label = getattr(mark.func, "__name__", "a value")
    return of_function(adapter(ANY.with_marks(mark).annotation, label).validate_python, label)


def validator(
    schema: Schema, node: Node, config: Node, label: str, mode: str, edits: Changes | None = None, **keywords: Any
) -> LibraryCall:
    """Validates by one node, with any `edits` to those within it, in one of these modes.

    "python": as `validate_python` does.
    "made": the same, for data that we have partly made. Its instances are not validated again.
    "json": as `validate_json` does. Data that JSON cannot hold is taken as "made".
    "objects": the same, for a node that pydantic would give Python's objects in its JSON mode.
    "members": for a class's members, which we have read. Its validators are told that this is JSON.
    """

    def prepare(call: LibraryCall) -> None:
        core, whole = _core(), schema.standalone(node, edits)
        make = rebuilt if edits or schema.is_edited else core.SchemaValidator
        own = make(whole, config)
        if mode == "python":
            call.of_value = functools.partial(own.validate_python, **keywords)
            return
        changes = _changes_for_made_data(schema, node, config, mode, edits)
        lenient = rebuilt(schema.standalone(node, changes | (edits or {})), config) if changes else own
        # What is strict about JSON's kinds would refuse them among Python's.
        call.of_value = functools.partial(lenient.validate_python, **{"strict": False} | keywords)
        if mode == "json":
            call.spell, call.of_text = core.to_json, functools.partial(own.validate_json, **keywords)
        elif mode != "made" and (changes or keywords or not schema.is_alike_in_both_modes(node, config)):
            stash = Stash()
            first = core.core_schema.no_info_before_validator_function(stash.waiting.pop, whole)
            call.spell, call.of_text = (
                stash,
                functools.partial(make(first, config).validate_json, **keywords),
            )
            if mode == "members":
                call.spell, call.of_value = None, Chain([stash, call.of_text])
        elif mode != "made":
            call.of_value = own.validate_python

    return LibraryCall(functools.partial(_explain, label), prepare)


def rebuilt(whole: Node, config: Node) -> Any:
    """A validator that follows the changes in a schema, where pydantic would reuse those of its classes."""
    return _core().SchemaValidator(whole, config, **({"_use_prebuilt": False} if _can_rebuild() else {}))


def _can_rebuild() -> bool:
    return "_use_prebuilt" in str(_core().SchemaValidator.__text_signature__)


def follows_changes() -> bool:
    """Whether a change to the schema within a class has any effect. 2.11 began to reuse their validators."""
    return _can_rebuild() or sys.modules["pydantic"].VERSION.startswith("2.10.")


def _changes_for_made_data(schema: Schema, start: Node, config: Node, mode: str, edits: Changes | None) -> Changes:
    """What we have made is not validated again, and a union still reads what is JSON in JSON's mode."""
    changes: Changes = {}
    for node in schema.walk(start):
        inner = schema.class_node(node) if node["type"] in nodes.FUNCTIONS else None
        if inner is not None and inner["type"] != "typed-dict":
            changes[id(node)] = functools.partial(_around, functools.partial(_unless_instance, inner["cls"]))
    configs = {id(node): own for node, own in schema.configured(start, config)}
    given_json = {id(node) for node, _ in schema.configured(start, config, nodes.SEE_INPUT)} if mode == "json" else ()
    for node in schema.walk(start) if mode != "made" else ():
        if node["type"] == "union" and id(node) in configs and not schema.needs_its_class(node):
            make = functools.partial(_in_json_mode, schema, node, configs[id(node)], edits, id(node) in given_json)
            changes[id(node)] = functools.partial(_around, functools.partial(_as_json, functools.cache(make)))
    return changes


def _in_json_mode(schema: Schema, node: Node, config: Node, edits: Changes | None, as_text: bool) -> Chain:
    core, whole = _core(), schema.standalone(node, edits)
    if as_text:
        return Chain([core.to_json, rebuilt(whole, config).validate_json])
    stash = Stash()
    first = core.core_schema.no_info_before_validator_function(stash.waiting.pop, whole)
    return Chain([stash, rebuilt(first, config).validate_json])


def _around(function: Callable[[Any, Any], Any], node: Node) -> Node:
    inner = {key: part for key, part in node.items() if key != "ref"}
    made: Node = _core().core_schema.no_info_wrap_validator_function(function, inner, ref=node.get("ref"))
    return made


def _unless_instance(cls: type, value: Any, handler: Any) -> Any:
    return value if isinstance(value, cls) else handler(value)


def _as_json(make_validator: Callable[[], Any], value: Any, handler: Any) -> Any:
    return make_validator()(value) if is_json(value) else handler(value)


def _explain(label: str, error: Exception, data: Any) -> Exception:
    """pydantic's errors become ours, with their paths and without their input."""
    if not isinstance(error, _core().ValidationError):
        messages.raise_from_user_code(error, f"a validator of {label}")
    faults = error.errors(include_url=False)[:MOST_FAULTS]
    return errors.join([_as_ours(fault, data, label) for fault in faults], False)


def _as_ours(fault: Any, data: Any, label: str) -> SerializationError:
    location, steps = list(fault["loc"]), []
    for step in location:
        # Among the steps are the names of unions' cases, which lead nowhere in the data.
        if (isinstance(data, dict) and step in data) or (
            isinstance(data, (list, tuple)) and type(step) is int and step < len(data)
        ):
            steps.append(step)
            data = data[step]
    if fault["type"] == "missing" and location and isinstance(data, dict):
        error = member_plans.missing_member(label, str(location[-1]))
        error.steps_outward = steps[::-1]
        return error
    cause = fault.get("ctx", {}).get("error")
    reason = f"the value is not valid: {fault['type']}" if fault["type"] in _REPEAT_INPUT else fault["msg"]
    code = next((code for code, ending in _CODES if fault["type"].endswith(ending)), "value")
    if code in ("tag", "choice") and len(reason) > _LONGEST_REASON:
        reason = reason[:_LONGEST_REASON] + "..."
    error = SerializationError(reason, steps, code)
    error.__cause__ = cause if isinstance(cause, Exception) else None
    return error


# Writing


def serializer(
    schema: Schema, node: Node, config: Node, label: str, is_strict: bool, masks: bool = False, **keywords: Any
) -> LibraryCall:
    """Gives what pydantic would write for a value, as JSON's types.

    One that `is_strict` refuses a wrong type. It refuses a secret unless it `masks` those.
    """

    def prepare(call: LibraryCall) -> None:
        core, every = _core(), list(schema.walk(node))
        made = core.SchemaSerializer(schema.standalone(node), config)
        # A Json[T] is read from text, so it is written so.
        has_text = "include" not in keywords and any(found["type"] == "json" for found in every)
        options = {"by_alias": True, "round_trip": has_text, "warnings": "error" if is_strict else False, **keywords}
        dump: Callable[[Any], Any]
        call.of_value = dump = functools.partial(made.to_python, mode="json", **options)
        if any(found.get("config", config).get("ser_json_inf_nan") == "strings" for found in every):
            call.of_value = dump = lambda value: core.from_json(made.to_json(value, **options))
        if not masks and (len(every) > 1 or not is_strict or node["type"] == "any"):
            is_likely = any("secret" in getattr(found.get("function"), "__name__", "") for found in every)
            objects = functools.partial(made.to_python, **options | {"warnings": False})
            call.of_value = functools.partial(secrets.unless_masked, dump, objects, "" if is_likely else _MASK)

    return LibraryCall(functools.partial(_explain_writing, label), prepare)


def _explain_writing(label: str, error: Exception, value: Any) -> Exception:
    if isinstance(error, errors.SecretError):
        return error
    cause = error.__cause__ if type(error).__module__.startswith("pydantic") else error
    if isinstance(cause, UnicodeError) or "invalid utf-8" in str(error):
        return SerializationError(
            "pydantic writes bytes as UTF-8, and these are not; set ser_json_bytes and val_json_bytes"
        )
    if isinstance(cause, Exception):
        messages.raise_from_user_code(cause, f"a serializer of {label}")
    return SerializationError(f"pydantic cannot write {messages.describe_value(value)} as {label}", code="type")


def written_type(schema: Schema, node: Node) -> tuple[str, str | None]:
    """The type and the format that pydantic's JSON Schema gives for what it writes."""
    from pydantic.json_schema import GenerateJsonSchema

    class Quiet(GenerateJsonSchema):
        def render_warning_message(self, kind: Any, detail: str) -> None:
            return None

    try:
        found = Quiet().generate(schema.standalone(node), "serialization")
    except Exception:
        # Making a schema runs hooks of the program's, and a type need not have one.
        found = {}
    return str(found.get("type")), found.get("format")
