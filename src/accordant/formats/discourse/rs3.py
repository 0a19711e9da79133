"""rs3 and rs4, as RSTTool and rstWeb save them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from lxml import etree

from accordant.formats.files import MAX_DOCUMENT_BYTES, read_text
from accordant.model.discourse import NUCLEUS, SATELLITE, SPAN, DiscourseTree, TreeBuilder, relation_key
from accordant.problems import InputError, Problem, refusal

_Element: TypeAlias = etree._Element
# RSTTool writes a bare &. Escaping every other use but XML's own also keeps entities from being expanded.
_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)", re.S)
_DECLARATION = re.compile(r"(\s*)<\?xml\s[^>]*>")
_PARSER = etree.XMLParser(
    encoding="utf-8", resolve_entities=False, remove_comments=True, remove_pis=True, collect_ids=False
)


def read(path: Path, encoding: str = "utf-8") -> DiscourseTree:
    return parse(read_text(path, encoding, MAX_DOCUMENT_BYTES))


def parse(text: str) -> DiscourseTree:
    root = _xml(text)
    body = root.find("body")
    if body is None:
        raise refusal("the file has no <body> under <rst>", "Save it again from RSTTool or rstWeb")
    return _Body(body, root.iter("rel")).tree()


def _xml(text: str) -> _Element:
    if declaration := _DECLARATION.match(text):  # the text is decoded already
        text = declaration[1] + text[declaration.end() :]
    if "<!ENTITY" in text:
        line = text.count("\n", 0, text.index("<!ENTITY")) + 1
        raise refusal("the file declares XML entities, which are never expanded", "Remove them", place=f"line {line}")
    if "&" in text:
        text = _BARE_AMPERSAND.sub(lambda match: match[1] or "&amp;", text)
    try:
        return etree.fromstring(text.encode(errors="replace"), _PARSER)
    except etree.XMLSyntaxError as error:
        reason = re.sub(r",? (use XML_PARSE_HUGE.*|line \d+, column \d+)$", "", str(error.msg), flags=re.S).strip()
        remedy = "Mend it in a text editor, or save it again from your annotation tool"
        raise refusal(f"the XML is not well formed ({reason})", remedy, place=f"line {error.lineno}") from None


def _problem(element: _Element, message: str, remedy: str, slip: bool = False) -> Problem:
    what = f"{element.tag!s} {element.get('id', '')}".strip()
    return Problem(
        f"{what} {message}", remedy, place=f"line {element.sourceline}", severity="warning" if slip else "error"
    )


class _Body:
    """The segments and groups of a file. Segments come first, so that element i is leaf i."""

    def __init__(self, body: _Element, declarations: Iterable[_Element]) -> None:
        segments = list(body.iter("segment"))
        self.elements = segments + list(body.iter("group"))
        self.builder = TreeBuilder([("".join(each.itertext()) if len(each) else each.text or "") for each in segments])
        self.has_signals = next(body.iter("signal", "secedge"), None) is not None
        self.declared: defaultdict[str | None, set[str]] = defaultdict(set)  # by type; a schema has none
        for declaration in declarations:
            self.declared[declaration.get("type")].add(relation_key(declaration.get("name", "")))
        self.relations = [each.get("relname", "").strip().lower() for each in self.elements]
        self.problems: list[Problem] = []
        self.slips: list[Problem] = []

    def tree(self) -> DiscourseTree:
        roots, children = self._links()
        order = list(roots)
        for element in order:  # grows as it goes, so that parents come before children
            order += children.get(element, ())
        if not self.problems and len(order) < len(self.elements):
            self._report_cycle(set(order), children)
        self._raise_problems()
        nodes: dict[int, int] = {leaf: leaf for leaf in range(len(self.builder.segments))}
        for element in reversed(order):
            if element in children:
                self._build(element, [child for child in children[element] if child in nodes], nodes)
        self._raise_problems()
        self._note_loose_ends(roots, children)
        return self.builder.build([nodes[root] for root in roots if root in nodes], self.slips, self.has_signals)

    def _raise_problems(self) -> None:
        if self.problems:
            raise InputError(self.problems)

    def _links(self) -> tuple[list[int], dict[int, list[int]]]:
        number: dict[str | None, int] = {}
        for at, element in enumerate(self.elements):
            name = element.get("id")
            if name is None or number.setdefault(name, at) != at:
                self.problems.append(
                    _problem(element, "has no id of its own", "Give every segment and group another id")
                )
        roots: list[int] = []
        children: dict[int, list[int]] = {}
        for at, element in enumerate(self.elements):
            parent = element.get("parent")
            if not parent:
                roots.append(at)
            elif parent not in number:
                message = f"has parent {parent}, which is not in the file"
                self.problems.append(_problem(element, message, "Reattach it in your editor"))
            elif not self.relations[at]:
                self.problems.append(_problem(element, "has a parent but no relation", "Choose one in your editor"))
            else:
                children.setdefault(number[parent], []).append(at)
        return roots, children

    def _report_cycle(self, reached: set[int], children: dict[int, list[int]]) -> None:
        parent = {child: element for element, members in children.items() for child in members}
        element = next(at for at in range(len(self.elements)) if at not in reached)
        while element not in reached:
            reached.add(element)
            element = parent[element]
        self.problems.append(
            _problem(self.elements[element], "is in a cycle: it is its own ancestor", "Detach it in your editor")
        )

    def _build(self, element: int, members: list[int], nodes: dict[int, int]) -> None:
        """Put the element's node in `nodes`: its nuclei joined, and then joined with its satellites."""
        builder, declared = self.builder, self.declared
        multinuclear = self.elements[element].get("type") == "multinuc"
        nuclei, satellites = [nodes[element]] if element in nodes else [], []
        for member in members:
            node, name = nodes[member], self.relations[member]
            key = relation_key(name)
            if key == SPAN or key in declared[None]:
                builder.label(node, NUCLEUS, SPAN)
                nuclei.append(node)
            elif multinuclear and key in declared["multinuc"]:
                builder.label(node, NUCLEUS, name)
                nuclei.append(node)
            else:
                builder.label(node, SATELLITE, name)
                satellites.append(node)
                if key not in declared["rst"]:
                    message = f"is a satellite by {name}, which the header does not declare as such"
                    self.slips.append(
                        _problem(self.elements[member], message, "Declare it, or choose another", slip=True)
                    )
        if multinuclear and len(nuclei) == 1:
            message = "is multinuclear but has one member"
            self.slips.append(_problem(self.elements[element], message, "Add a member, or remove the group", slip=True))
        try:
            if nuclei and satellites:
                satellites.append(core := builder.join(nuclei))
                builder.label(core, NUCLEUS, SPAN)
            if nuclei or satellites:
                nodes[element] = builder.join(satellites or nuclei)
        except InputError as error:
            if not self.problems:  # the nodes above a broken one break for the same reason
                cause = error.problems[0]
                remedy = cause.remedy if nuclei or not multinuclear else "Declare its members' relation as multinuc"
                self.problems.append(_problem(self.elements[element], f"is broken: {cause.message}", remedy))

    def _note_loose_ends(self, roots: list[int], children: dict[int, list[int]]) -> None:
        segments = len(self.builder.segments)
        for root in roots if len(roots) > 1 else ():
            if root < segments and root not in children and segments > 1:
                self.slips.append(
                    _problem(self.elements[root], "is not attached", "Attach it, unless it is a title", slip=True)
                )
        trees = [root for root in roots if root in children]
        for root in trees[1:]:
            self.slips.append(
                _problem(
                    self.elements[root],
                    "is the root of a further tree",
                    "Join the trees, if the text is one",
                    slip=True,
                )
            )
