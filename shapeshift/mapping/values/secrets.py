"""Secrets, which are read and never written."""

from __future__ import annotations

from shapeshift._core.codecs.adapters import SurrogateCodec
from shapeshift._core.codecs.values.secrets import SecretCodec, is_secret
from shapeshift._core.wire.codec import Codec
from shapeshift.contracts import SurrogateContract
from shapeshift.mapping import introspection
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.scopes import ClassScopes
from shapeshift.mapping.shapes import Shape


def rule(work: Inspection, shape: Shape) -> Codec | None:
    """The codec of a secret, or None."""
    if not is_secret(shape.origin):
        return None
    if work.is_response and introspection.masks(shape.origin):
        text = work.content(Shape(str))
        masking = SurrogateCodec(shape.label, text, shape.origin, introspection.mask_of, shape.origin, True)
        return described(masking, SurrogateContract(shape.annotation, text.contract))
    scope = work.mapper.scope
    held = scope.shape(introspection.held_by_secret(shape.origin, ClassScopes(shape, scope.supplied).by_class))
    inner = work.content(held)
    contract = SurrogateContract(shape.annotation, inner.contract, notes={"writeOnly": True})
    return work.rigid(described(SecretCodec(shape.origin, inner), contract), "a secret")
