"""Secrets, such as pydantic's and Starlette's."""

from __future__ import annotations

from shapeshift._core.codecs.values.secrets import SecretCodec, is_secret
from shapeshift._core.wire.codec import Codec
from shapeshift.contracts import SurrogateContract
from shapeshift.mapping import introspection
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.scopes import ClassScopes
from shapeshift.mapping.shapes import ANY, Shape


def rule(work: Inspection, shape: Shape) -> Codec | None:
    """The codec of a secret, or None."""
    if not is_secret(shape.origin):
        return None
    held = Shape(bytes) if introspection.derives_from(shape.origin, "pydantic.SecretBytes") else Shape(str)
    for base, scope in ClassScopes(shape, work.mapper.scope.supplied).by_class.items():
        if introspection.library_name(base) == "pydantic.Secret":
            held = scope.bindings.get(base.__parameters__[0], ANY)  # type: ignore[attr-defined]
    inner = work.content(held)
    contract = SurrogateContract(shape.annotation, inner.contract, notes={"writeOnly": True})
    return work.rigid(described(SecretCodec(shape.origin, inner), contract), "a secret")
