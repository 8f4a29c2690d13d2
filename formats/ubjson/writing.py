"""UBJSON's grammar, for writing."""

from __future__ import annotations

from shapeshift import authoring
from shapeshift.ubjson import markers, reading
from shapeshift.ubjson.reading import WIDTHS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MARKERS = {width: marker for marker, width in WIDTHS.items()}


class UbjsonEncoder(authoring.Encoder):
    """Writes UBJSON. Containers are plain, with an end marker and no count, which every reader takes."""

    def write_null(self) -> int:
        self.put(markers.NULL_VALUE)
        return 0

    def write_bool(self, value: bool) -> int:
        self.put(markers.TRUE if value else markers.FALSE)
        return 0

    def write_int(self, value: int) -> int:
        if self.load_integer(value):
            return self._put_integer(self.integer)
        return self._put_high_precision(authoring.integer_digits(value))

    def write_float(self, value: float) -> int:
        self.put_marked_float(markers.FLOAT64, value, 8)
        return 0

    def write_float32(self, value: float) -> int:
        self.put_marked_float(markers.FLOAT32, value, 4)
        return 0

    def write_string(self, value: str) -> int:
        self.put(markers.STRING)
        return self._put_text(value)

    def write_binary(self, data: bytes | bytearray | memoryview) -> int:
        size = memoryview(data).nbytes if type(data) is not bytes else len(data)
        self.check_binary_length(size)
        self.put_word(b"[$U#", 4)
        self._put_integer(size)
        self.put_bytes(data)
        return 0

    def write_start_map(self, count: int) -> int:
        self.enter()
        self.put(markers.OBJECT)
        return 0

    def write_name(self, name: str) -> int:
        return self._put_text(name)

    def write_end_map(self) -> int:
        self.leave()
        self.put(markers.OBJECT_END)
        return 0

    def write_start_vector(self, count: int) -> int:
        self.enter()
        self.put(markers.ARRAY)
        return 0

    def write_end_vector(self) -> int:
        self.leave()
        self.put(markers.ARRAY_END)
        return 0

    def write_digits(self, digits: str) -> int:
        # NaN and Infinity are not JSON numbers, so they stay text.
        if digits.lstrip("-")[:1].isdigit():
            return self._put_high_precision(digits.encode())
        return self.write_string(digits)

    def write_dynamic_number(self, number: authoring.Number) -> int:
        marker = _MARKERS.get(number.width or "", 0)
        if marker == markers.HIGH_PRECISION and number.digits:
            return self.write_digits(number.digits)
        if not reading.integer_size(marker) or not authoring.fits_width(number):
            return authoring.Encoder.write_dynamic_number(self, number)
        self.load_integer(int(number.value))
        self.put_marked(marker, self.integer, reading.integer_size(marker))
        return 0

    def encode_name(self, name: str) -> bytes:
        self._put_text(name)
        return self.take_output()

    def try_write_scalar(self, value: Any, kinds: int) -> bool:
        # The base class would do, but it makes a second virtual call for each value.
        if type(value) is str and kinds & authoring.Kind.STR:
            self.put(markers.STRING)
            self._put_text(value)
        elif type(value) is float and kinds & authoring.Kind.FLOAT:
            self.put_marked_float(markers.FLOAT64, value, 8)
        elif kinds & authoring.Kind.INT and self.load_integer(value):
            self._put_integer(self.integer)
        else:
            return authoring.Encoder.try_write_scalar(self, value, kinds)
        return True

    # What only UBJSON has

    def write_char(self, character: str) -> int:
        """One ASCII character, as a `C`."""
        if len(character) != 1 or not character.isascii():
            raise authoring.wrong_type("one ASCII character", character)
        self.check_string_length(1)
        self.put_marked(markers.CHAR, ord(character), 1)
        return 0

    def _put_integer(self, value: int) -> int:
        if 0 <= value <= 0xFF:
            self.put_marked(markers.UINT8, value, 1)
        elif -0x80 <= value < 0:
            self.put_marked(markers.INT8, value, 1)
        elif -0x8000 <= value <= 0x7FFF:
            self.put_marked(markers.INT16, value, 2)
        elif -1 <= value >> 31 <= 0:  # MSVC takes the literal for -2**31 as unsigned.
            self.put_marked(markers.INT32, value, 4)
        else:
            self.put_marked(markers.INT64, value, 8)
        return 0

    def _put_text(self, text: Any) -> int:
        size = self.utf8_size(text)
        if size <= 0xFF:
            self.put_marked(markers.UINT8, size, 1)
        else:
            self._put_integer(size)
        self.put_utf8(text)
        return 0

    def _put_high_precision(self, digits: bytes) -> int:
        self.put(markers.HIGH_PRECISION)
        self._put_integer(len(digits))
        self.put_bytes(digits)
        return 0
