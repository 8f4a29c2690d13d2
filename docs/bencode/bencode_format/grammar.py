"""Bencode's grammar: `i42e`, `4:spam`, `l...e` and `d...e`. It runs as it is, or compiled with compiled.pxd."""

from typing import Any

from shapeshift import authoring

INTEGER, LIST, DICTIONARY, END, COLON, MINUS, ZERO, NINE = b"ilde:-09"
# This many digits always fit a signed 64-bit integer.
MOST_DIGITS = 18


def is_digit(byte: int) -> bool:
    return ZERO <= byte <= NINE


def is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


class BencodeEncoder(authoring.Encoder):
    """Writes bencode. It needs no state."""

    def write_null(self) -> int:
        raise authoring.SerializationError("bencode has no null")

    def write_bool(self, value: bool) -> int:
        raise authoring.SerializationError("bencode has no booleans")

    def write_float(self, value: float) -> int:
        raise authoring.SerializationError("bencode has no floats")

    def write_int(self, value: int) -> int:
        return self.put_integer(value)

    def write_string(self, value: str) -> int:
        return self.put_text(value)

    def write_name(self, name: str) -> int:
        return self.put_text(name)

    def write_binary(self, data: Any) -> int:
        size = len(data) if type(data) is bytes else memoryview(data).nbytes
        self.check_binary_length(size)
        self.put_decimal(size, COLON)
        self.put_bytes(data)
        # Where no type is declared, it may read back as a string.
        self.conversions += 1
        return 0

    def write_start_map(self, count: int) -> int:
        return self.open(DICTIONARY)

    def write_end_map(self) -> int:
        return self.close()

    def write_start_vector(self, count: int) -> int:
        return self.open(LIST)

    def write_end_vector(self) -> int:
        return self.close()

    def try_write_digits_as_number(self, digits: str) -> bool:
        return False

    # The defaults of these three are correct. These are quicker.

    def encode_name(self, name: str) -> bytes:
        self.put_text(name)
        return self.take_output()

    def try_write_scalar(self, value: Any, kinds: int) -> bool:
        return self.try_put(value, kinds) or authoring.Encoder.try_write_scalar(self, value, kinds)

    def try_write_container(self, value: Any, kinds: int) -> bool:
        if type(value) is not list or not kinds & authoring.Kind.VECTOR:
            return False
        items = value
        self.check_count(len(items))
        self.open(LIST)
        try:
            for item in items:
                if not self.try_put(item, kinds >> authoring.Kind.LEVEL):
                    return False
        except authoring.SerializationError:
            # It is written again by the general way, which gives the error its path.
            return False
        self.close()
        return True

    # The parts of the grammar

    def try_put(self, value: Any, kinds: int) -> bool:
        if type(value) is str and kinds & authoring.Kind.STR:
            self.put_text(value)
        elif type(value) is int and kinds & authoring.Kind.INT:
            self.put_integer(value)
        else:
            return False
        return True

    def put_integer(self, value: int) -> int:
        self.put(INTEGER)
        if self.load_integer(value):
            self.put_decimal(self.integer, END)
        else:
            self.put_bytes(authoring.integer_digits(value) + b"e")
        return 0

    def put_text(self, text: str) -> int:
        self.put_decimal(self.utf8_size(text), COLON)
        self.put_utf8(text)
        return 0

    def open(self, marker: int) -> int:
        self.enter()
        self.put(marker)
        return 0

    def close(self) -> int:
        self.leave()
        self.put(END)
        return 0


class BencodeDecoder(authoring.Decoder):
    """Reads bencode. `state` is the open container's marker, and `due` falls by one for each name or value in it."""

    def next_token(self) -> authoring.Token:
        byte = self.peek()
        if byte < 0 and self.state:
            raise self.cut_short("", self.position)
        if byte < 0:
            return authoring.Token.END_DOCUMENT
        if self.is_name_due():
            if byte != END and not is_digit(byte):
                raise self.error(f"byte 0x{byte:02X} starts no key", self.position)
            return authoring.Token.END_MAP if byte == END else authoring.Token.PROPERTY_NAME
        if is_digit(byte):
            return authoring.Token.STRING if self.is_text_next() else authoring.Token.BINARY
        if byte == INTEGER:
            return authoring.Token.NUMBER
        if byte == LIST:
            return authoring.Token.START_VECTOR
        if byte == DICTIONARY:
            return authoring.Token.START_MAP
        if byte == END and self.state == LIST:
            return authoring.Token.END_VECTOR
        raise self.error(f"byte 0x{byte:02X} starts no value", self.position)

    def may_read_as(self, token: authoring.Token) -> bool:
        return token == authoring.Token.BINARY and self.is_string_due()

    def try_read_null(self) -> bool:
        return False

    def try_read_start_map(self) -> bool:
        return self.try_open(DICTIONARY)

    def try_read_end_map(self) -> bool:
        return self.is_name_due() and self.try_close()

    def try_read_start_vector(self) -> bool:
        return self.try_open(LIST)

    def try_read_end_vector(self) -> bool:
        return self.state == LIST and self.try_close()

    def read_name(self) -> Any:
        if not (self.is_name_due() and is_digit(self.peek())):
            raise self.mismatch("a name")
        self.due -= 1
        return self.take_key(self.take_length())

    def read_bool(self) -> Any:
        raise self.mismatch("bool")

    def read_int(self) -> Any:
        if self.peek() != INTEGER or self.is_name_due():
            raise self.mismatch("int")
        return self.integer()

    def read_float(self) -> Any:
        if self.peek() != INTEGER:
            raise self.mismatch("float")
        return self.convert_number(str(self.read_int()), authoring.Kind.FLOAT)

    def read_dynamic_number(self) -> Any:
        return authoring.Number(self.read_int())

    def read_string(self) -> Any:
        if not self.is_string_due():
            raise self.mismatch("str")
        start = self.position
        try:
            text = self.take_text(self.take_length())
        except authoring.DecoderError:
            self.move_to(start)
            if self.is_text_next():
                raise
            raise self.mismatch("str") from None
        self.due -= 1
        return text

    def read_binary(self) -> Any:
        if not self.is_string_due():
            raise self.mismatch("bytes")
        self.due -= 1
        return self.take_bytes(self.take_length())

    # The defaults of these four are correct. These are quicker.

    def read_plain(self, kinds: int) -> Any:
        if kinds & authoring.Kind.INT and self.peek() == INTEGER and not self.is_name_due():
            return self.integer()
        if kinds & ~authoring.Kind.NONE == authoring.Kind.STR:
            return self.read_string()
        if kinds == authoring.Kind.ANY and self.is_string_due():
            return self.read_string() if self.is_text_next() else self.read_binary()
        return authoring.Decoder.read_plain(self, kinds)

    def try_read_member(self, table: authoring.NameTable, index: int) -> bool:
        if not self.try_take_name(table, index):
            return False
        self.due -= 1
        return True

    def skip_key(self) -> int:
        if not is_digit(self.peek()):
            raise self.mismatch("a name")
        self.due -= 1
        self.step_over(self.take_length())
        return 0

    def skip(self) -> int:
        if self.is_string_due():
            self.due -= 1
            self.step_over(self.take_length())
        elif self.try_read_start_map():
            while not self.try_close():
                self.skip_key()
                self.skip()
        elif self.try_read_start_vector():
            while not self.try_close():
                self.skip()
        elif self.next_token() == authoring.Token.NUMBER:
            self.due -= 1
            self.take_integer()
        else:
            raise self.mismatch("a value")
        return 0

    # The parts of the grammar

    def is_name_due(self) -> bool:
        return self.state == DICTIONARY and not self.due & 1

    def is_string_due(self) -> bool:
        return is_digit(self.peek()) and not self.is_name_due()

    def is_text_next(self) -> bool:
        """Bencode has one kind of string. It is taken for text if it is UTF-8."""
        start = self.position
        size = self.take_length()
        self.require(size)
        is_text = self.try_span(0, size) or is_utf8(self.slice(self.position, self.position + size))
        self.stand_at(start)
        return is_text

    def integer(self) -> Any:
        self.due -= 1
        start, number = self.position + 1, self.take_integer()
        if self.position - start > MOST_DIGITS:
            return self.convert_number(self.slice(start, self.position - 1).decode(), authoring.Kind.INT)
        return self.new_int(number)

    def try_open(self, marker: int) -> bool:
        if self.peek() != marker or self.is_name_due():
            return False
        self.due -= 1
        self.open_frame(0, marker)
        self.advance()
        return True

    def try_close(self) -> bool:
        if self.peek() != END:
            return False
        self.advance()
        self.close_frame()
        return True

    def take_length(self) -> int:
        start, length = self.position, self.take_digits(COLON)
        if self.position - start > MOST_DIGITS:
            raise self.error("a length has too many digits", start)
        return length

    def take_integer(self) -> int:
        self.advance()
        if not self.try_take(b"-", 1):
            return self.take_digits(END)
        if self.peek() == ZERO:
            raise self.error("a negative number starts with 0", self.position)
        return -self.take_digits(END)

    def take_digits(self, closer: int) -> int:
        """Passes a run of digits and the byte that closes it. Gives the value of the first MOST_DIGITS."""
        start = at = self.position
        number = 0
        while is_digit(byte := self.byte_at(at)):
            if at - start < MOST_DIGITS:
                number = number * 10 + byte - ZERO
            at += 1
        if at - start > 1 and self.peek() == ZERO:
            raise self.error("a number starts with 0", start)
        if byte < 0:
            raise self.cut_short("", at)
        if byte != closer or at == start:
            raise self.error(f"expected a digit, found byte 0x{byte:02X}", at)
        self.stand_at(at + 1)
        return number


class BencodeScanner(authoring.Scanner):
    """Finds where a value ends. `within` is INTEGER inside a number, COLON inside a length, and otherwise 0."""

    def reset(self, decoder: Any = None) -> int:
        self.nesting = self.within = self.length = 0
        self.has_begun = False
        return authoring.Scanner.reset(self, decoder)

    def scan(self, final: bool) -> bool:
        while self.pay():
            if self.faulty or (self.has_begun and self.nesting <= 0 and not self.within):
                return True
            if self.peek() < 0:
                break
            self.has_begun = True
            self.faulty = not self.try_pass(self.take())
        return False

    def try_pass(self, byte: int) -> bool:
        if self.within == INTEGER:
            self.within = 0 if byte == END else INTEGER
            return byte in (END, MINUS) or is_digit(byte)
        if is_digit(byte):
            self.within, self.length = COLON, self.length * 10 + byte - ZERO
            return self.length < 100_000_000_000_000_000
        if self.within == COLON:
            self.owed, self.within, self.length = self.length if byte == COLON else 0, 0, 0
            return byte == COLON
        self.within = INTEGER if byte == INTEGER else 0
        self.nesting += (byte in (LIST, DICTIONARY)) - (byte == END)
        return byte in (INTEGER, LIST, DICTIONARY, END)
