"""Reads .pxd and .pyx files with Cython's own parser, and adds to a .pxd what follows from its classes' bases."""

import ast
import io
import tokenize

from Cython.Compiler import Nodes
from Cython.Compiler.TreeFragment import parse_from_strings


def _statements(node):
    if isinstance(node, Nodes.StatListNode):
        return [statement for part in node.stats for statement in _statements(part)]
    return [] if node is None else [node]


def _signature(node):
    """The part of a method's declaration that has its name and its arguments. None for anything else."""
    declarator = getattr(node, "declarator", None) or getattr(node, "declarators", [None])[0]
    while declarator is not None and not isinstance(declarator, Nodes.CFuncDeclaratorNode):
        declarator = getattr(declarator, "base", None)
    return declarator


class Declarations:
    """One file: where each name that it cimports is from, and each of its classes' base and methods."""

    def __init__(self, module, text, is_pxd=True):
        self.module, self.lines = module, text.splitlines(keepends=True)
        self.cimports, self.classes = {}, {}
        for node in _statements(parse_from_strings(module, text, level="module_pxd" if is_pxd else None).body):
            if isinstance(node, Nodes.FromCImportStatNode):
                self.cimports |= {alias or name: (node.module_name, name) for _, name, alias in node.imported_names}
            elif isinstance(node, Nodes.CClassDefNode):
                self.classes[node.class_name] = node

    def methods(self, cls):
        nodes = _statements(self.classes[cls].body)
        return {signature.base.name: node for node in nodes if (signature := _signature(node))}

    def base_of(self, cls):
        """The module and the name of a class's base, or None."""
        if not self.classes[cls].bases.args:
            return None
        (base,) = self.classes[cls].bases.args
        if base.is_name:
            return self.cimports.get(base.name, (self.module, base.name))
        return ".".join(self.cimports[base.obj.name]), base.attribute

    def statement_at(self, node):
        """The lines from that of a node to the end of its statement, however that is wrapped."""
        rest = self.lines[node.pos[1] - 1 :]
        tokens = tokenize.generate_tokens(io.StringIO("".join(rest)).readline)
        return rest[: next(token.end[0] for token in tokens if token.type == tokenize.NEWLINE)]

    def types_in(self, method):
        """Where each name is from that the types of a method's result and arguments start with."""
        typed = [method, *(argument for argument in _signature(method).args if argument.declarator.declared_name())]
        names = {(*getattr(node.base_type, "module_path", ()), node.base_type.name)[0] for node in typed}
        homes = {name: (self.module, name) for name in self.classes} | self.cimports
        return {name: homes[name] for name in names & homes.keys()}


def _inherited(own, cls, modules):
    """The methods of a class's bases, each with the file that declares it."""
    if (base := own.base_of(cls)) is None:
        return {}
    home = modules[base[0]]
    if base[1] not in home.classes:
        # A module such as authoring only passes the class on.
        base = home.cimports[base[1]]
        home = modules[base[0]]
    return _inherited(home, base[1], modules) | {name: (home, node) for name, node in home.methods(base[1]).items()}


def complete(own, source, modules):
    """A .pxd as Cython wants it: with each override declared again, and with inline and private methods final.

    `source` is the text of its module, and `modules` has the `Declarations` of every .pxd.
    """
    defined = {node.name: node.body for node in ast.parse(source).body if isinstance(node, ast.ClassDef)}
    lines, known = own.lines.copy(), {name: (own.module, name) for name in own.classes} | own.cimports
    head = ["cimport cython\n"]
    for cls, node in own.classes.items():
        declared, inherited = own.methods(cls), _inherited(own, cls, modules)
        for name, method in declared.items():
            if not method.overridable and (name.startswith("_") or "inline" in method.modifiers):
                lines[method.pos[1] - 1] = "    @cython.final\n" + lines[method.pos[1] - 1]
        for name in (getattr(statement, "name", None) for statement in defined.get(cls, ())):
            if name in inherited and name not in declared:
                home, method = inherited[name]
                heading_end = node.bases.pos[1] + len(own.statement_at(node.bases)) - 2
                lines[heading_end] += "".join(home.statement_at(method.base_type))
                for local, origin in sorted(home.types_in(method).items()):
                    if local not in known:
                        head.append(f"from {origin[0]} cimport {origin[1]} as {local}\n")
                    if known.setdefault(local, origin) != origin:
                        raise ValueError(f"{own.module}: {cls}.{name} needs the name {local} for {'.'.join(origin)}")
    return "".join(head + lines)
