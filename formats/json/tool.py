"""`python -m shapeshift.json.tool`, which is the standard library's own command."""

from json.tool import main

__all__ = ["main"]

if __name__ == "__main__":
    try:
        main()
    except BrokenPipeError as error:
        raise SystemExit(error.errno) from None
