"""Values into dicts, lists and scalars."""

from __future__ import annotations

import math
from typing import Any

from shapeshift._core import errors
from shapeshift._core.primitives import members
from shapeshift._core.value import Number
from shapeshift._core.wire import encoder, hashing, tree_decoder, tree_encoder


def _as_it_is(tree: Any) -> Any:
    return tree


class PlainEncoder(tree_encoder.TreeEncoder):
    """With `is_text`, it gives what reading JSON would. References are spelled as in JSON either way."""

    def __init__(self, is_text: bool, allow_nan: bool, nan_as_null: bool = False) -> None:
        super().__init__(_as_it_is, is_text)
        self.nan_as_null = nan_as_null
        self.allow_nan = allow_nan or not is_text
        self.has_natives = self.takes_any_keys = not is_text
        # The data is only on its way to being read again, so it may hold a secret.
        self.stays_inside = False

    def begin(self) -> int:
        tree_encoder.TreeEncoder.begin(self)
        self.values.pause_collection()
        return 0

    def end(self) -> int:
        self.values.resume_collection()
        return tree_encoder.TreeEncoder.end(self)

    def try_write_native(self, value: Any) -> bool:
        self.values.push(value)
        return True

    def write_string(self, value: str) -> int:
        self.check_string_length(len(value))
        return tree_encoder.TreeEncoder.write_string(self, value) if self.is_text else self.add(value)

    def write_name(self, name: str) -> int:
        if self.is_text:
            return self.write_string(name)
        self.check_string_length(len(name))
        self.values.push(name)
        return 0

    def write_float(self, value: float) -> int:
        if self.nan_as_null and not math.isfinite(value):
            return self.write_null()
        if not (self.allow_nan or math.isfinite(value)):
            raise errors.SerializationError(f"JSON has no {value}; pass allow_nan=True to a JsonSerializer to keep it")
        return self.add(value)

    def write_digits(self, digits: str) -> int:
        from decimal import Decimal

        return self.write_string(digits) if self.is_text else self.add(Decimal(digits))

    def write_decimal_number(self, number: Any) -> int:
        return self.write_digits(str(number))

    def write_dynamic_number(self, number: Number) -> int:
        if self.is_text and number.digits is not None and math.isfinite(float(number.digits)):
            return self.add(number.value)
        return encoder.Encoder.write_dynamic_number(self, number)

    def write_end_map(self) -> int:
        try:
            entries = tree_encoder.TreeEncoder.take_map(self)
        except TypeError:
            # A tuple that is a key has been written as a list.
            parts = self.values.gather_list(self.base, None)
            entries = dict(zip(map(hashing.as_key, parts[::2]), parts[1::2], strict=True))
        return self._close(entries)

    # References

    def write_reference(self, number: int) -> int:
        return self.add({"$ref": str(number)})

    def begin_definition(self, number: int) -> Any:
        return str(number)

    def end_definition(self, begun: Any) -> int:
        value = self.values.held(self.values.top - 1)
        self.values.drop(self.values.top - 1)
        is_map = type(value) is dict and "$id" not in value and "$ref" not in value
        return self.add({"$id": begun, **value} if is_map else {"$id": begun, "$values": value})

    # The short ways. A scalar is the same object on both sides.

    def _try_push(self, value: Any, kinds: int) -> bool:
        if self.is_text and (type(value) is float or type(value) is str):
            return encoder.Encoder.try_write_scalar(self, value, kinds)
        if not self.is_scalar_of(value, kinds):
            return type(value) is str and encoder.Encoder.try_write_scalar(self, value, kinds)
        self.values.push(value)
        return True

    def try_write_scalar(self, value: Any, kinds: int) -> bool:
        return self._try_push(value, kinds)

    def try_write_container(self, value: Any, kinds: int) -> bool:
        if self.is_text or self.wasted > 16:
            return False
        copy = tree_decoder.copy_plain(self, value, kinds, self.depth)
        if copy is NotImplemented:
            self.wasted += 1
            return False
        self.values.push(copy)
        return True

    def begin_members(self, table: members.MemberTable, instance: Any) -> int:
        base = self.values.top
        # The last member is the likeliest to be no scalar.
        is_likely = not self.is_text and table.count > 0 and table.scalars_at(table.count - 1) != 0
        for index in range(table.count if is_likely else 0):
            value = table.stored(index, instance)
            if not self.is_scalar_of(value, table.scalars_at(index)):
                break
            self.values.push(value)
        if not is_likely or self.values.top - base < table.count or table.longest_name > self.max_string_length:
            self.values.drop(base)
            return encoder.Encoder.begin_members(self, table, instance)
        self._add_whole(table.gather_by_names(self.values, base))
        return table.count

    def begin_items(self, table: members.MemberTable, items: tuple[Any, ...]) -> int:
        base = self.values.top
        if PlainEncoder.write_scalar_items(self, table, items, 0) < len(items):
            self.values.drop(base)
            return encoder.Encoder.begin_items(self, table, items)
        self._add_whole(self.values.gather_list(base, None))
        return len(items)

    def _add_whole(self, container: Any) -> int:
        self.enter()
        self.leave()
        self.values.push(container)
        return 0

    def write_scalar_members(self, table: members.MemberTable, instance: Any, index: int) -> int:
        while index < table.count:
            name: str = table.names[index]
            self.check_string_length(len(name))
            self.values.push(name)
            value = table.stored(index, instance)
            if self.is_text or not self.is_scalar_of(value, table.scalars_at(index)):
                break
            self.values.push(value)
            index += 1
        return index

    def write_scalar_items(self, table: members.MemberTable, items: tuple[Any, ...], index: int) -> int:
        while index < len(items) and not self.is_text:
            if not self.is_scalar_of(items[index], table.scalars_at(min(index, table.count - 1))):
                break
            self.values.push(items[index])
            index += 1
        return index
