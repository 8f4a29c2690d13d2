"""Reads .pxd and .pyx files with Cython's own parser, and adds to a .pxd what follows from its module and its bases."""

import ast
import io
import textwrap
import tokenize

from Cython.Compiler import Nodes
from Cython.Compiler.TreeFragment import parse_from_strings

# The types that any .pxd may name.
EVERYWHERE = {
    "int64_t": ("libc.stdint", "int64_t"),
    "uint64_t": ("libc.stdint", "uint64_t"),
    "Codec": ("shapeshift._core.wire.codec", "Codec"),
    "NameTable": ("shapeshift._core.primitives.members", "NameTable"),
    "MemberTable": ("shapeshift._core.primitives.members", "MemberTable"),
    "Decoder": ("shapeshift._core.wire.decoder", "Decoder"),
    "Encoder": ("shapeshift._core.wire.encoder", "Encoder"),
}
# The annotations that give a local a type, besides compiled classes.
BUILT_IN = {"int": "Py_ssize_t", "bool": "bint"} | {name: name for name in ("list", "dict", "tuple", "str", "bytes")}


def _statements(node):
    if isinstance(node, Nodes.StatListNode):
        return [statement for part in node.stats for statement in _statements(part)]
    return [] if node is None else [node]


def _running_code(node):
    """The nodes of a Python source, but for its annotations."""
    yield node
    for name, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and name not in ("annotation", "returns"):
                yield from _running_code(child)


def _typing_annotations(tree):
    """The nodes of the annotations that may give types: those of local variables and of private methods."""
    found = []
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        found += [n.annotation for n in ast.walk(function) if isinstance(n, ast.AnnAssign) and hasattr(n.target, "id")]
        if _is_private(function.name) and function.args.args and function.args.args[0].arg == "self":
            found += [function.returns, *(argument.annotation for argument in function.args.args[1:])]
    return [node for annotation in filter(None, found) for node in ast.walk(annotation)]


def _is_private(name):
    return name.startswith("_") and not name.startswith("__")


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
        self.cimports, self.classes, self.functions = {}, {}, {}
        # From its source: the functions of each class and of None, and the private names that the module assigns.
        self.defined, self.constants = {None: {}}, []
        # The attributes that its source uses other than by calling them.
        self.passed_on = set()
        for node in _statements(parse_from_strings(module, text, level="module_pxd" if is_pxd else None).body):
            if isinstance(node, Nodes.FromCImportStatNode):
                self.cimports |= {alias or name: (node.module_name, name) for _, name, alias in node.imported_names}
            elif isinstance(node, Nodes.CClassDefNode):
                self.classes[node.class_name] = node
            elif signature := _signature(node):
                self.functions[signature.base.name] = node
        self.written_cimports = set(self.cimports)
        tokens = tokenize.generate_tokens(io.StringIO(text).readline)
        self.words = {token.string for token in tokens if token.type == tokenize.NAME}

    def take_source(self, source, modules):
        """Notes what its module defines. Cimports what that imports, where either file uses a declaration of it."""
        tree = ast.parse(source)
        for owner, body in [(None, tree.body), *((n.name, n.body) for n in tree.body if isinstance(n, ast.ClassDef))]:
            self.defined[owner] = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
        targets = [target for node in tree.body if isinstance(node, ast.Assign) for target in node.targets]
        assigned = [node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)]
        self.constants = [name for name in assigned if _is_private(name) and name not in self.words]
        called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
        self.passed_on = {
            node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute) and node not in called
        }
        used = {(getattr(n.value, "id", ""), n.attr) for n in _running_code(tree) if isinstance(n, ast.Attribute)}
        named = self.words | {node.id for node in _typing_annotations(tree) if isinstance(node, ast.Name)}
        found = {name: home for name, home in EVERYWHERE.items() if name in self.words and name not in self.classes}
        for_annotations = [node for block in tree.body if isinstance(block, ast.If) for node in block.body]
        for node in (node for node in tree.body + for_annotations if isinstance(node, ast.ImportFrom)):
            for alias in node.names:
                local, module = alias.asname or alias.name, modules.get(f"{node.module}.{alias.name}")
                is_class = node.module in modules and alias.name in modules[node.module].classes
                is_used = module is not None and any((local, word) in used for word in module.words)
                if is_used or ((module or is_class) and local in named):
                    found[local] = node.module, alias.name
        self.cimports = found | self.cimports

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

    def statement_at(self, index):
        """The lines from one to the end of its statement, however that is wrapped."""
        rest = self.lines[index:]
        tokens = tokenize.generate_tokens(io.StringIO("".join(rest)).readline)
        return rest[: next(token.end[0] for token in tokens if token.type == tokenize.NEWLINE)]

    def types_in(self, method):
        """Where each name is from that the types of a method's result and arguments start with."""
        typed = [method, *(argument for argument in _signature(method).args if argument.declarator.declared_name())]
        names = {(*getattr(node.base_type, "module_path", ()), node.base_type.name)[0] for node in typed}
        homes = {name: (self.module, name) for name in self.classes} | self.cimports
        return {name: homes[name] for name in names & homes.keys()}


def _ancestors(own, cls, modules):
    """A class's bases, the nearest first, each with the file that declares it."""
    if (base := own.base_of(cls)) is None:
        return []
    if base[1] not in modules[base[0]].classes:
        # A module such as authoring only passes the class on.
        base = modules[base[0]].cimports[base[1]]
    return [(modules[base[0]], base[1]), *_ancestors(modules[base[0]], base[1], modules)]


def _c_type(annotation, known, modules):
    """The type that an annotation stands for if it is a compiled class or one of BUILT_IN, and otherwise None."""
    spelled = ast.unparse(annotation).removesuffix(" | None").partition("[")[0]
    first, _, last = spelled.partition(".")
    home, name = (".".join(known[first]), last) if last and first in known else known.get(spelled, ("", ""))
    return spelled if home in modules and name in modules[home].classes else BUILT_IN.get(spelled)


def _local_types(function, known, modules):
    """The decorator for the locals that a function annotates, or ""."""
    annotated = (node for node in ast.walk(function) if isinstance(node, ast.AnnAssign))
    types = {
        node.target.id: _c_type(node.annotation, known, modules) for node in annotated if hasattr(node.target, "id")
    }
    typed = ", ".join(f"{name}={found}" for name, found in types.items() if found)
    return f"@cython.locals({typed})\n" if typed else ""


def _declaration(method, known, modules):
    """That of a private method, from its annotations."""
    types = [_c_type(argument.annotation, known, modules) or "object" for argument in method.args.args[1:]]
    arguments = "".join(
        f", {found} {argument.arg}" for found, argument in zip(types, method.args.args[1:], strict=True)
    )
    result = _c_type(method.returns, known, modules) or "object"
    failure = " except? -1" if result in ("Py_ssize_t", "bint") else ""
    return f"cdef {result} {method.name}(self{arguments}){failure}\n"


def _is_overridden(cls, method, modules):
    """Whether any class in any source that has a .pxd defines a method of this name, but for this one."""
    others = (
        methods for other in modules.values() for name, methods in other.defined.items() if name not in (None, cls)
    )
    return any(method in methods for methods in others)


def complete(own, modules, is_sealed):
    """A .pxd as Cython wants it. `modules` has the `Declarations` of every .pxd.

    If it `is_sealed`, nothing outside derives from its classes, so a private method needs no declaration, and all
    that none of ours overrides is final.
    """
    lines, known = own.lines.copy(), {name: (own.module, name) for name in own.classes} | own.cimports
    for name, node in own.functions.items():
        if name in own.defined[None]:
            lines[node.pos[1] - 1] = _local_types(own.defined[None][name], known, modules) + lines[node.pos[1] - 1]
    for cls, node in own.classes.items():
        declared, defined = own.methods(cls), own.defined.get(cls, {})
        inherited = {
            name: (home, method)
            for home, base in reversed(_ancestors(own, cls, modules))
            for name, method in home.methods(base).items()
        }
        for name, method in declared.items():
            added = _local_types(defined[name], known, modules) if name in defined else ""
            is_last = is_sealed and name not in inherited and not _is_overridden(cls, name, modules)
            if not method.overridable and (is_last or _is_private(name) or "inline" in method.modifiers):
                added += "@cython.final\n"
            lines[method.pos[1] - 1] = textwrap.indent(added, "    ") + lines[method.pos[1] - 1]
        heading = next(at for at in range(node.pos[1] - 1, len(lines)) if not own.lines[at].startswith("@"))
        heading_end = heading + len(own.statement_at(heading)) - 1
        for name in (name for name in defined if name not in declared):
            added = _local_types(defined[name], known, modules)
            if name in inherited:
                home, method = inherited[name]
                lines[heading_end] += textwrap.indent(added, "    ") + "".join(
                    home.statement_at(method.base_type.pos[1] - 1)
                )
                for local, origin in sorted(home.types_in(method).items()):
                    if known.setdefault(local, origin) != origin:
                        raise ValueError(f"{own.module}: {cls}.{name} needs the name {local} for {'.'.join(origin)}")
            elif is_sealed and _is_private(name) and name not in own.passed_on:
                added += f"@cython.final\n{_declaration(defined[name], known, modules)}"
                lines[heading_end] += textwrap.indent(added, "    ")
    added = [(local, *known[local]) for local in known if local not in (*own.written_cimports, *own.classes)]
    head = [f"from {home} cimport {name} as {local}\n" for local, home, name in added]
    return "".join(["cimport cython\n", *head, *lines, *(f"cdef object {name}\n" for name in own.constants)])
