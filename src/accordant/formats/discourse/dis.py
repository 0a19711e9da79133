"""dis, the brackets of the RST Discourse Treebank."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from accordant.formats.files import MAX_DOCUMENT_BYTES, MAX_NESTING, read_text
from accordant.model.discourse import NUCLEUS, SATELLITE, SPAN, DiscourseTree, TreeBuilder
from accordant.problems import InputError, refusal

_TOKEN = re.compile(
    r"""\s*(?:
      \(\s*(?P<open>Root|Nucleus|Satellite)\b
    | \(\s*(?:span|leaf|prom)\s[\d\s]*(?P<extent>\))
    | \(\s*rel2par\s(?P<relation>[^()]*)\)
    | \(\s*text\s+_!(?P<text>.*?)_!\s*\)
    | (?P<close>\))(?://TT_ERR)?
    | (?P<other>\S)
    )""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_MEND = "Mend the brackets, or export the tree again"


@dataclass(slots=True)
class _Node:
    offset: int
    role: str
    relation: str = ""
    text: str | None = None
    children: list["_Node"] = field(default_factory=list)
    built: int = -1


def read(path: Path, encoding: str = "utf-8") -> DiscourseTree:
    return parse(read_text(path, encoding, MAX_DOCUMENT_BYTES))


def parse(text: str) -> DiscourseTree:
    roots, closed = _brackets(text.rstrip())
    builder = TreeBuilder([node.text.replace("<P>", " ") for node in closed if node.text is not None])
    leaves = iter(range(len(closed)))
    for node in closed:
        try:
            node.built = builder.join([child.built for child in node.children]) if node.children else next(leaves)
        except InputError as error:
            raise _at(text, node.offset, error.problems[0].message, error.problems[0].remedy) from None
        builder.label(node.built, SATELLITE if node.role == "satellite" else NUCLEUS, node.relation or SPAN)
        node.children.clear()
    return builder.build([root.built for root in roots])


def _at(text: str, offset: int, message: str, remedy: str = _MEND) -> InputError:
    return refusal(message, remedy, place=f"line {text.count(chr(10), 0, offset) + 1}")


def _brackets(text: str) -> tuple[list[_Node], list[_Node]]:
    """The roots, and all nodes in the order in which they close."""
    stack, closed = [_Node(0, "")], []
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup or ""
        if kind == "open":
            stack.append(_Node(token.start(kind), token[kind].lower()))
            if len(stack) > MAX_NESTING:
                raise _at(text, token.end(), f"the brackets nest deeper than the limit of {MAX_NESTING:,}")
        elif kind == "other" or len(stack) == 1:
            raise _at(text, token.start(kind), f"{text[token.start(kind) :][:20]!r} does not belong here")
        elif kind == "relation":
            stack[-1].relation = token[kind].strip().lower()
        elif kind == "text":
            stack[-1].text = token[kind]
        elif kind == "close":
            closed.append(node := stack.pop())
            _require_complete(text, node, is_root=len(stack) == 1)
            stack[-1].children.append(node)
    if len(stack) > 1:
        raise _at(text, stack[-1].offset, "this bracket is never closed")
    return stack[0].children, closed


def _require_complete(text: str, node: _Node, is_root: bool) -> None:
    if (node.text is None) == (not node.children):
        raise _at(text, node.offset, "a node must have either a text between _! marks or children")
    if not is_root and not node.relation:
        raise _at(text, node.offset, "a node has no rel2par")
