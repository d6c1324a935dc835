"""Names the code and the data that something was made from."""

import ast
import hashlib
import inspect
import json
import sys
from collections.abc import Callable, Iterator
from functools import cache
from types import ModuleType
from typing import NamedTuple

import numpy as np

from models import corpora
from models.landmarks.listening import listen

# What is kept and how it is named changes no result.
_PLUMBING = ("models.cache", "models.provenance")


def digest(*parts: str | bytes) -> str:
    joined = b"\0".join(part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(joined).hexdigest()[:12]


def _inputs_hash() -> str:
    """Of what the stream kernel makes of a fixed sound, since the networks learn from that."""
    return digest(listen(np.sin(np.arange(8000) ** 2 / 9000)).frames["inputs"].tobytes())


class Run(NamedTuple):
    """An argument of each stage that depends on these."""

    seed: int = 0
    scale: float = 1.0  # of the examples and the steps, for a trial
    inputs: str = _inputs_hash()


def stamp(recipe: Callable[..., object], run: Run) -> str:
    """What a weight file says of itself, under the name "provenance"."""
    made_by = {"recipe": f"{recipe.__module__}.{recipe.__name__}", "hash": recipe_hash(recipe)}
    data = {"data": corpora.TRAINING_FOLDERS, "data_hash": data_hash()}
    return json.dumps(made_by | run._asdict() | data)


@cache
def data_hash() -> str:
    """Of the name and size of each file that may be trained on."""
    root = corpora.data_folder()
    files = (path for folder in corpora.TRAINING_FOLDERS for path in (root / folder).rglob("*.*"))
    return digest(*sorted(f"{p.relative_to(root).as_posix()} {p.stat().st_size}" for p in files))


@cache
def recipe_hash(function: Callable[..., object]) -> str:
    """Of a function and all in `models` that it reaches. Comments, types and layout don't count."""
    code: dict[tuple[str, str], str] = {}
    pending = [(function.__module__, function.__name__)]
    while pending:
        module, name = place = pending.pop()
        if place not in code and module.startswith("models") and module not in _PLUMBING:
            nodes = _definitions(module).get(name, [])
            code[place] = "\n".join(map(ast.unparse, nodes))
            pending += [used for node in nodes for used in _names_used(node, module)]
    return digest(*sorted(filter(None, code.values())))


@cache
def _definitions(module: str) -> dict[str, list[ast.stmt]]:
    found: dict[str, list[ast.stmt]] = {}
    for node in _Bare().visit(_tree(module)).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found[node.name] = [node]
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            for name in ast.walk(node):
                if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                    found.setdefault(name.id, []).append(node)
    return found


@cache
def _imports(module: str) -> dict[str, tuple[str, str]]:
    statements = (node for node in _tree(module).body if isinstance(node, ast.ImportFrom))
    return {a.asname or a.name: (s.module or "", a.name) for s in statements for a in s.names}


def _tree(module: str) -> ast.Module:
    return ast.parse(inspect.getsource(sys.modules[module]))


def _names_used(definition: ast.stmt, module: str) -> Iterator[tuple[str, str]]:
    for node in ast.walk(definition):
        if isinstance(node, ast.Name):
            yield _imports(module).get(node.id, (module, node.id))
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            owner = getattr(sys.modules[module], node.value.id, None)
            if isinstance(owner, ModuleType):
                yield owner.__name__, node.attr


class _Bare(ast.NodeTransformer):
    """Drops docstrings and annotations."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        node.body = [s for s in node.body if not isinstance(s, ast.AnnAssign) or s.value]
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return ast.Assign([node.target], node.value or ast.Constant(...), lineno=node.lineno)
