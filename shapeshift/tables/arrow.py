"""pyarrow, or an error that names the extra."""

try:
    import pyarrow as pa
except ImportError:
    raise ImportError("tables need the extra arrow: pip install pyarrow") from None

# On the fields of a struct that stands for a vector of a file, so that it can go back as one.
IN_A_ROW = {b"shapeshift": b"element"}
# On the one column of records that are no structs.
WHOLE = {b"shapeshift": b"record"}

__all__ = ["IN_A_ROW", "WHOLE", "pa"]
