# cython: binding=True
"""The four functions of the standard library's json module."""

from __future__ import annotations

import json

from shapeshift.json.dropin import dumping, loading
from shapeshift.json.dropin.decoder import JSONDecoder
from shapeshift.json.dropin.encoder import JSONEncoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from _typeshed import SupportsRead, SupportsWrite

_DEFAULT_STYLE = dumping.Style(JSONEncoder(), False)
_KEYWORDS = ("skipkeys", "ensure_ascii", "check_circular", "allow_nan", "indent", "separators", "default", "sort_keys")


def loads(
    s: str | bytes | bytearray,
    *,
    cls: type[json.JSONDecoder] | None = None,
    object_hook: Callable[[dict[Any, Any]], Any] | None = None,
    parse_float: Callable[[str], Any] | None = None,
    parse_int: Callable[[str], Any] | None = None,
    parse_constant: Callable[[str], Any] | None = None,
    object_pairs_hook: Callable[[list[tuple[Any, Any]]], Any] | None = None,
    **kw: Any,
) -> Any:
    """The value of a JSON document, as `json.loads` gives it."""
    if (
        (cls is None and object_hook is None and object_pairs_hook is None)
        and (parse_float is None and parse_int is None and parse_constant is None)
        and not kw
        and (type(s) is str or type(s) is bytes or type(s) is bytearray)
    ):
        value = loading.try_document(s)
        if value is not NotImplemented:
            return value
    return json.loads(
        s,
        cls=cls if cls is not None else JSONDecoder if kw else _bare_decoder,  # type: ignore[arg-type]
        object_hook=object_hook,
        parse_float=parse_float,
        parse_int=parse_int,
        parse_constant=parse_constant,
        object_pairs_hook=object_pairs_hook,
        **kw,
    )


def _bare_decoder(**hooks: Any) -> JSONDecoder:
    """A decoder for one call. `__init__` would cost more than reading a short document does."""
    decoder = JSONDecoder.__new__(JSONDecoder)
    decoder.scan_once = loading.Scan(**hooks)
    return decoder


def load(
    fp: SupportsRead[str | bytes],
    *,
    cls: type[json.JSONDecoder] | None = None,
    object_hook: Callable[[dict[Any, Any]], Any] | None = None,
    parse_float: Callable[[str], Any] | None = None,
    parse_int: Callable[[str], Any] | None = None,
    parse_constant: Callable[[str], Any] | None = None,
    object_pairs_hook: Callable[[list[tuple[Any, Any]]], Any] | None = None,
    **kw: Any,
) -> Any:
    """The value of the JSON document in a file."""
    hooks: dict[str, Any] = {"object_hook": object_hook, "object_pairs_hook": object_pairs_hook}
    hooks.update(parse_float=parse_float, parse_int=parse_int, parse_constant=parse_constant)
    return loads(fp.read(), cls=cls, **hooks, **kw)


def dumps(
    obj: Any,
    *,
    skipkeys: bool = False,
    ensure_ascii: bool = True,
    check_circular: bool = True,
    allow_nan: bool = True,
    cls: type[json.JSONEncoder] | None = None,
    indent: int | str | None = None,
    separators: tuple[str, str] | None = None,
    default: Callable[[Any], Any] | None = None,
    sort_keys: bool = False,
    **kw: Any,
) -> str:
    """The text that `json.dumps` gives for a value."""
    if (
        (cls is None and indent is None and separators is None and default is None)
        and ensure_ascii is check_circular is allow_nan is True
        and skipkeys is sort_keys is False
        and not kw
    ):
        return dumping.text_in_style(obj, _DEFAULT_STYLE)
    encoder = _encoder(
        cls, kw, skipkeys, ensure_ascii, check_circular, allow_nan, indent, separators, default, sort_keys
    )
    if isinstance(obj, str) or not (_inherits(encoder, "encode") and _inherits(encoder, "iterencode")):
        return encoder.encode(obj)
    return "".join(dumping.chunks(encoder, obj, False))


def dump(
    obj: Any,
    fp: SupportsWrite[str],
    *,
    skipkeys: bool = False,
    ensure_ascii: bool = True,
    check_circular: bool = True,
    allow_nan: bool = True,
    cls: type[json.JSONEncoder] | None = None,
    indent: int | str | None = None,
    separators: tuple[str, str] | None = None,
    default: Callable[[Any], Any] | None = None,
    sort_keys: bool = False,
    **kw: Any,
) -> None:
    """Writes a value to a text file."""
    encoder = _encoder(
        cls, kw, skipkeys, ensure_ascii, check_circular, allow_nan, indent, separators, default, sort_keys
    )
    for chunk in dumping.chunks(encoder, obj, True) if _inherits(encoder, "iterencode") else encoder.iterencode(obj):
        fp.write(chunk)


def _encoder(cls: type[json.JSONEncoder] | None, kw: dict[str, Any], *settings: Any) -> json.JSONEncoder:
    """A class of the caller's is given every keyword, which overrides any defaults of its own."""
    for index in range(len(settings)):
        kw[_KEYWORDS[index]] = settings[index]
    return (JSONEncoder if cls is None else cls)(**kw)


def _inherits(encoder: Any, name: str) -> bool:
    """Whether a method is not overridden. Then even a subclass of the standard library's class can be sped up."""
    method = getattr(getattr(encoder, name, None), "__func__", None)
    return method is getattr(JSONEncoder, name) or method is getattr(json.JSONEncoder, name)
