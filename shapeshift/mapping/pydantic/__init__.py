"""All that knows pydantic. A class is mapped from its core schema, and pydantic-core gets what we do not know exactly.

A type within such a class carries its node of that schema as a `Part`, so that the shared rules still see the type.
"""
