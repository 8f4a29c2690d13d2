"""Any other class: the annotated parameters of its constructor, and the annotations in its body."""

from shapeshift.mapping import introspection
from shapeshift.mapping.kinds import constructors
from shapeshift.mapping.kinds.structure import Structure
from shapeshift.mapping.scopes import ClassScopes
from shapeshift.mapping.shapes import NoMappingError

# Classes that people try to write, and what to write instead.
_INSTEAD = {
    "pandas.DataFrame": 'its rows, as frame.to_dict("records")',
    "pandas.Series": "its values, as series.tolist() or series.to_dict()",
    "polars.DataFrame": "its rows, as frame.to_dicts()",
    "polars.Series": "its values, as series.to_list()",
    "pyarrow.Table": "its rows, as table.to_pylist()",
}


def claims(cls: type) -> bool:
    return True


def describe(scopes: ClassScopes) -> Structure:
    cls = scopes.cls
    for name, instead in _INSTEAD.items():
        if introspection.derives_from(cls, name):
            raise NoMappingError(f"a {cls.__name__} has no built-in mapping; write {instead}")
    introspection.refuse_native_state(cls)
    return constructors.by_signature(scopes, list(constructors.annotated_attributes(scopes, cls.__mro__)), True)
