"""Tags that other libraries write for types that are text here. Imported when such a type is first mapped."""

from __future__ import annotations

from typing import Any

from shapeshift import authoring
from shapeshift.cbor import markers, reading

_ORDINAL_OF_1970 = 719163


class ForeignTagCodec(authoring.Codec):
    """A type that the shared codec writes, and that is also read from some tags."""

    def __init__(self, shared: authoring.Codec, cls: type, tags: tuple[int, ...]) -> None:
        super().__init__(shared.label)
        self.contract = shared.contract
        self.shared = shared
        self.cls = cls
        self.tags = tags

    def read(self, decoder: Any) -> Any:
        if isinstance(decoder, reading.CborDecoder):
            source = decoder
            tag = source.peek_tag()
            # Leniently, because we write these tags for `Tag`, which another case of a union may be.
            if tag != markers.Tags.NONE and tag in self.tags and decoder.allows_lenient():
                return _interpret(self.cls, tag, decoder.read_any().value)
        return self.shared.read(decoder)

    def write(self, encoder: Any, value: Any) -> int:
        return self.shared.write(encoder, value)


def _interpret(cls: Any, tag: int, content: Any) -> Any:
    value = None
    try:
        if tag == markers.Tags.RATIONAL:
            value = _fraction(cls, content)
        elif tag == markers.Tags.EPOCH_DAYS:
            value = cls.fromordinal(content + _ORDINAL_OF_1970) if type(content) is int else None
        elif tag == markers.Tags.DATE_TEXT:
            value = _date(cls, content)
        elif tag == markers.Tags.IPV4 or tag == markers.Tags.IPV6:
            value = _ip(4 if tag == markers.Tags.IPV4 else 16, content)
        else:
            value = _older_ip(tag, content)
    except authoring.LimitError:
        raise
    except (ValueError, OverflowError):
        pass
    if type(value) is not cls:
        # Raised out here, so that it does not hold the library's own error, which repeats the value.
        raise authoring.SerializationError(f"expected {cls.__name__}, found a tag {tag} that does not hold one")
    return value


def _types_in(content: Any) -> list[type]:
    return [type(item) for item in content] if type(content) is list else []


def _fraction(cls: Any, content: Any) -> Any:
    if _types_in(content) != [int, int] or content[1] <= 0:
        return None
    # Reducing takes quadratic time, so each part has the limit on digits that it has in text.
    for part in content:
        authoring.integer_digits(part)
    return cls(*content)


def _date(cls: Any, content: Any) -> Any:
    """RFC 8943 takes RFC 3339's one spelling, where `fromisoformat` takes several."""
    day = cls.fromisoformat(content) if type(content) is str else None
    return day if str(day) == content else None


def _ip(size: int, content: Any) -> Any:
    """RFC 9164: an address, [length, prefix], or [address, length or null] with perhaps a zone after them."""
    import ipaddress

    if type(content) is bytes:
        content = [content, None]
    types = _types_in(content)
    if types == [int, bytes] and len(content[1]) <= size:
        return ipaddress.ip_network((content[1].ljust(size, b"\0"), content[0]))
    if types[:2] not in ([bytes, int], [bytes, type(None)]) or len(content[0]) != size:
        return None
    address = content[0]
    # cbor2 writes the zone as bytes.
    if types[2:] in ([int], [str], [bytes]):
        address = f"{ipaddress.IPv6Address(address)}%{content[2].decode() if types[2] is bytes else content[2]}"
    elif types[2:]:
        return None
    return ipaddress.ip_address(address) if content[1] is None else ipaddress.ip_interface((address, content[1]))


def _older_ip(tag: int, content: Any) -> Any:
    """Tag 260 holds an address. Tag 261 holds {address: length}, which is an interface if it has host bits."""
    import ipaddress

    if tag == markers.Tags.NETWORK_ADDRESS:
        return ipaddress.ip_address(content) if type(content) is bytes else None
    parts = [*content, *content.values()] if type(content) is dict else None
    if parts is None or _types_in(parts) != [bytes, int]:
        return None
    interface = ipaddress.ip_interface((parts[0], parts[1]))
    return interface.network if interface.ip == interface.network.network_address else interface
