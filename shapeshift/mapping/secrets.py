"""Secrets, such as pydantic's and Starlette's."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapeshift._core.codec import Codec
from shapeshift._core.codecs.secrets import SecretCodec, is_secret
from shapeshift.contracts import SurrogateContract
from shapeshift.mapping import classes
from shapeshift.mapping.describing import described
from shapeshift.mapping.scopes import ClassScopes
from shapeshift.mapping.shapes import ANY, Shape

if TYPE_CHECKING:
    from shapeshift.mapping.mapper import Inspection


def rule(work: Inspection, shape: Shape) -> Codec | None:
    """The codec of a secret, or None."""
    if not is_secret(shape.origin):
        return None
    held = Shape(bytes) if classes.derives_from(shape.origin, "pydantic.SecretBytes") else Shape(str)
    for base, scope in ClassScopes(shape, work.mapper.scope.supplied).by_class.items():
        if classes.library_name(base) == "pydantic.Secret":
            held = scope.bindings.get(base.__parameters__[0], ANY)  # type: ignore[attr-defined]
    inner = work.content(held)
    contract = SurrogateContract(shape.annotation, inner.contract, notes={"writeOnly": True})
    return work.rigid(described(SecretCodec(shape.origin, inner), contract), "a secret")
