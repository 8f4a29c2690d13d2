"""What pandas and numpy have in place of None: NaT, pd.NA, and NaN where no float is declared."""

from __future__ import annotations

from typing import Any

from shapeshift._core import messages
from shapeshift._core.codecs.values import scalars
from shapeshift._core.wire import codec, encoder as encoding


def is_missing(value: Any) -> bool:
    """This runs no code of the user's."""
    if isinstance(value, float):
        return float.__ne__(value, value)
    name = type(value).__name__
    if name in ("datetime64", "timedelta64", "float32", "float16") and type(value).__module__ == "numpy":
        return bool(value != value)
    return messages.is_pandas_null(type(value))


class MissingAsNoneCodec(scalars.OptionalCodec):
    """An optional, with `nan_as_null` on."""

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if value is not None and not is_missing(value):
            return self.inner.write(encoder, value)
        encoder.conversions += value is not None
        return encoder.write_null()


class MissingCodec(codec.Codec):
    """Under `Any`, a class whose instances may be missing values. `inner` writes the rest, if there are any."""

    def __init__(self, inner: codec.Codec | None, as_null: bool) -> None:
        super().__init__("a value")
        self.inner = inner
        self.as_null = as_null

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if self.inner is not None and not is_missing(value):
            return self.inner.write(encoder, value)
        if not self.as_null:
            raise messages.missing_value(self.label, value)
        return encoder.write_null()
