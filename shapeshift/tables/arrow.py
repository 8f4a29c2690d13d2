"""pyarrow, or an error that names the extra."""

try:
    import pyarrow as pa
except ImportError:
    raise ImportError("tables need the extra arrow: pip install pyarrow") from None

__all__ = ["pa"]
