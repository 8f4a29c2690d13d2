"""CBOR's grammar, for writing."""

from __future__ import annotations

from shapeshift import authoring
from shapeshift.cbor import floats, markers
from shapeshift.cbor.reading import WIDTHS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HEADS = {width: head for head, width in WIDTHS.items()}
# The least that sys.set_int_max_str_digits allows, so any reader can convert a mantissa of this many digits.
_LONGEST_MANTISSA = 640


class CborEncoder(authoring.Encoder):
    """Writes CBOR in its preferred serialization: definite lengths, and each number in its shortest form."""

    def __init__(self) -> None:
        super().__init__()
        self.native_keys = True

    def write_null(self) -> int:
        self.put(markers.NULL_VALUE)
        return 0

    def write_bool(self, value: bool) -> int:
        self.put(markers.TRUE if value else markers.FALSE)
        return 0

    def write_int(self, value: int) -> int:
        return self._put_integer(self.integer) if self.load_integer(value) else self._put_wide_integer(value)

    def write_float(self, value: float) -> int:
        return self._put_float(value)

    def write_string(self, value: str) -> int:
        return self._put_text(value)

    def write_binary(self, data: bytes | bytearray | memoryview) -> int:
        size = len(data) if type(data) is bytes else memoryview(data).nbytes
        self.check_binary_length(size)
        self._put_head(markers.BYTES, size)
        self.put_bytes(data)
        return 0

    def try_write_binary_as(self, size: int, stand_in: bytes) -> bool:
        self._put_head(markers.BYTES, size)
        self.put_bytes(stand_in)
        return True

    def write_start_map(self, count: int) -> int:
        self.enter()
        return self._put_head(markers.MAP, count)

    def write_name(self, name: str) -> int:
        return self._put_text(name)

    def write_end_map(self) -> int:
        self.leave()
        return 0

    def write_start_vector(self, count: int) -> int:
        self.enter()
        return self._put_head(markers.ARRAY, count)

    def write_end_vector(self) -> int:
        self.leave()
        return 0

    def write_digits(self, digits: str) -> int:
        return 0 if self.try_write_digits_as_number(digits) else self._put_text(digits)

    def try_write_digits_as_number(self, digits: str) -> bool:
        coefficient, _, exponent = digits.upper().partition("E")
        whole, _, fraction = coefficient.partition(".")
        mantissa = (whole + fraction).lstrip("-")
        # A decimal fraction has no NaN, no infinity and no negative zero.
        if not mantissa.isdigit() or len(mantissa) > _LONGEST_MANTISSA or (whole[0] == "-" and not int(mantissa)):
            return False
        self._put_head(markers.TAG, markers.Tags.DECIMAL)
        self._put_head(markers.ARRAY, 2)
        self.write_int(int(exponent or 0) - len(fraction))
        self.write_int(int(whole + fraction))
        return True

    def write_dynamic_number(self, number: authoring.Number) -> int:
        head = _HEADS.get(number.width or "", 0)
        value: Any = number.value
        if type(value) is float and head == markers.FLOAT64:
            self.put_marked_float(head, value, 8)
        elif type(value) is float and head == markers.FLOAT32 and (value - value != 0 or floats.fits_single(value)):
            self.put_marked_float(head, value, 4)
        elif type(value) is not int or not self._try_put_sized(head, value):
            return authoring.Encoder.write_dynamic_number(self, number)
        return 0

    def try_write_extension(self, extension: authoring.Extension) -> bool:
        if extension.format_name == "cbor":
            self.put_bytes(extension.encoded)
            return True
        return False

    def encode_name(self, name: str) -> bytes:
        self._put_text(name)
        return self.take_output()

    def try_write_scalar(self, value: Any, kinds: int) -> bool:
        # The base class would do, but it makes a second virtual call for each value.
        if type(value) is str and kinds & authoring.Kind.STR:
            self._put_text(value)
        elif type(value) is float and kinds & authoring.Kind.FLOAT:
            self._put_float(value)
        elif kinds & authoring.Kind.INT and self.load_integer(value):
            self._put_integer(self.integer)
        else:
            return authoring.Encoder.try_write_scalar(self, value, kinds)
        return True

    def put_tag(self, number: int) -> int:
        """A tag, which applies to the value that is written next."""
        return self._put_head(markers.TAG, number)

    def write_simple(self, number: int) -> int:
        """A simple value other than false, true and null."""
        if type(number) is not int or not (0 <= number < 20 or number == 23 or 32 <= number <= 0xFF):
            raise authoring.wrong_type("0 to 19, 23, or 32 to 255 for a simple value", number)
        return self._put_head(markers.SIMPLE, number)

    def _put_head(self, major: int, argument: int) -> int:
        if argument < markers.FOLLOWS_1:
            self.put(major | argument)
        elif argument <= 0xFF:
            self.put_marked(major | markers.FOLLOWS_1, argument, 1)
        elif argument <= 0xFFFF:
            self.put_marked(major | markers.FOLLOWS_2, argument, 2)
        elif argument >> 32 == 0:
            self.put_marked(major | markers.FOLLOWS_4, argument, 4)
        else:
            self.put_marked(major | markers.FOLLOWS_8, argument, 8)
        return 0

    def _put_integer(self, value: int) -> int:
        return self._put_head(markers.UNSIGNED if value >= 0 else markers.NEGATIVE, value if value >= 0 else ~value)

    def _put_wide_integer(self, value: Any) -> int:
        argument = value if value >= 0 else ~value
        if argument.bit_length() <= 64:
            return self._put_head(markers.UNSIGNED if value >= 0 else markers.NEGATIVE, argument)
        self._put_head(markers.TAG, markers.Tags.BIG_UNSIGNED if value >= 0 else markers.Tags.BIG_NEGATIVE)
        return self.write_binary(argument.to_bytes((argument.bit_length() + 7) // 8))

    def _try_put_sized(self, head: int, value: Any) -> bool:
        """An integer under a given initial byte, if it belongs there."""
        argument = value if value >= 0 else ~value
        if head == 0 or head & markers.MAJOR != (markers.UNSIGNED if value >= 0 else markers.NEGATIVE):
            return False
        size = 1 << (head & 3)
        if argument.bit_length() > 8 * size:
            return False
        self.put_marked(head, argument, size)
        return True

    def _put_float(self, value: float) -> int:
        finite = value - value == 0.0
        if finite and not floats.fits_single(value):
            self.put_marked_float(markers.FLOAT64, value, 8)
            return 0
        half = floats.to_half(value)
        if half >= 0:
            self.put_marked(markers.FLOAT16, half, 2)
        elif finite:
            self.put_marked_float(markers.FLOAT32, value, 4)
        else:
            self.put_marked_float(markers.FLOAT64, value, 8)
        return 0

    def _put_text(self, text: Any) -> int:
        self._put_head(markers.TEXT, self.utf8_size(text))
        self.put_utf8(text)
        return 0
