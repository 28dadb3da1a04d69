"""Checks the comment in which each `.pxi` file lists what it uses from the others. `--write` renews it."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from Cython.Compiler import ExprNodes, Nodes
from Cython.Compiler.TreeFragment import parse_from_strings

PACKAGE = Path(__file__).parents[2] / "layers" / "core" / "pagepith"
_WIDTH = 110
_HEADER = re.compile(r"(?P<summary>(?:#(?! Uses ).*\n)*)(?:# Uses .*\n)*")
_FUNCTIONS = (Nodes.CFuncDefNode, Nodes.DefNode)
_SCOPES = (*_FUNCTIONS, Nodes.CClassDefNode, Nodes.CStructOrUnionDefNode, Nodes.CTypeDefNode)
_NAMED = (Nodes.DefNode, Nodes.CStructOrUnionDefNode, Nodes.CEnumDefNode, Nodes.CEnumDefItemNode)


def with_true_headers(sources: dict[str, str]) -> dict[str, str]:
    """The sources of one module's `.pxi` files, by file name, each with the comment that it should have."""
    trees = {file: parse_from_strings(file, source) for file, source in sources.items()}
    defined = {file: set(filter(None, _defined_in(tree))) for file, tree in trees.items()}
    renewed = {}
    for file, source in sources.items():
        used = _used_in(trees[file]) - defined[file]
        lines = [_line(other, used & names) for other, names in sorted(defined.items()) if used & names]
        uses = "".join(lines) or "# Uses no other .pxi file.\n"
        renewed[file] = _HEADER.sub(rf"\g<summary>{uses}", source, count=1)
    return renewed


def _line(file: str, names: set[str]) -> str:
    """Classes and functions come before constants, and a list that is too long for a line is cut."""
    line = f"# Uses {file}: {', '.join(sorted(names, key=lambda name: (name.isupper(), name)))}"
    return f"{line}\n" if len(line) <= _WIDTH else f"{line[: _WIDTH - 3].rpartition(', ')[0]}, ...\n"


def _children(node: Any) -> Iterator[Any]:
    for name in (*node.child_attrs, "base_type", "type"):
        value = getattr(node, name, None)
        yield from (each for each in (value if isinstance(value, list) else [value]) if _is_node(each))


def _is_node(value: object) -> bool:
    return isinstance(value, Nodes.Node)


def _defined_in(scope: Any) -> Iterator[str]:
    """The names that a module or a function declares, without those of the scopes inside it."""
    for node in _children(scope):
        if isinstance(node, (*_NAMED, Nodes.CNameDeclaratorNode)):
            yield node.name
        elif isinstance(node, Nodes.CArgDeclNode) and not _declared_name(node.declarator):
            yield node.base_type.name  # The parser takes an argument with no type for a type with no name.
        elif isinstance(node, Nodes.CClassDefNode):
            yield node.class_name
        elif isinstance(node, Nodes.CFuncDefNode | Nodes.CTypeDefNode):
            yield _declared_name(node.declarator)
        elif isinstance(node, Nodes.SingleAssignmentNode | Nodes.ForInStatNode):
            target = getattr(node, "lhs", None) or node.target
            yield from (each.name for each in getattr(target, "args", [target]) if each.is_name)
        if not isinstance(node, _SCOPES):
            yield from _defined_in(node)


def _declared_name(declarator: Any) -> str:
    return _declared_name(declarator.base) if hasattr(declarator, "base") else str(declarator.name)


def _used_in(node: Any) -> set[str]:
    used = {node.name} if isinstance(node, ExprNodes.NameNode | Nodes.CSimpleBaseTypeNode) else set()
    used.update(*map(_used_in, _children(node)))
    return used - set(_defined_in(node)) if isinstance(node, _FUNCTIONS) else used


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true")
    write, stale = parser.parse_args().write, False
    for module in sorted(PACKAGE.rglob("*.pyx")):
        sources = {path.name: path.read_text("utf-8") for path in module.parent.glob("*.pxi")}
        for file, renewed in sorted(with_true_headers(sources).items()):
            if renewed != sources[file] and write:
                module.with_name(file).write_text(renewed, "utf-8")
            elif renewed != sources[file]:
                stale = True
                print(f"{module.with_name(file)}: run `python -m infra.checks.includes --write`")
    return int(stale)


if __name__ == "__main__":
    sys.exit(main())
