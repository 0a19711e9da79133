"""RST trees as nested lists of (role, relation, node), a second coder's version of them, and rs3 files."""

from itertools import count
from xml.sax.saxutils import escape, quoteattr

SATELLITES = ["elaboration", "cause", "result", "background", "concession", "purpose", "evidence", "condition"]
MULTINUCLEAR = ["list", "contrast", "sequence"]
WORDS = [
    first + second for first in "ba de ki lo mu na pe ri so tu".split() for second in "n rt sk la mo nder x".split()
]


def random_segments(random, size):
    return [" ".join(random.choices(WORDS, k=random.randint(5, 18))) + random.choice(".,.") for _ in range(size)]


def joined(random, nodes):
    if len(nodes) > 2 or random.random() < 0.2:
        name = random.choice(MULTINUCLEAR)
        return [("N", name, node) for node in nodes]
    children = [("N", "span"), ("S", random.choice(SATELLITES))][:: random.choice([1, 1, -1])]
    return [(*label, node) for label, node in zip(children, nodes, strict=True)]


def random_forest(random, segments, roots=1, wide=0.1):
    nodes = list(segments)
    while len(nodes) > roots:
        width = 3 if len(nodes) > roots + 1 and random.random() < wide else 2
        at = random.randrange(len(nodes) - width + 1)
        nodes[at : at + width] = [joined(random, nodes[at : at + width])]
    return nodes


def disturbed(random, node, rate):
    """With some relations chosen anew, and some nodes rebuilt from their grandchildren."""
    if isinstance(node, str):
        return node
    children = [(role, name, disturbed(random, child, rate)) for role, name, child in node]
    if random.random() < rate:
        parts = [
            part for _, _, child in children for part in ([child] if isinstance(child, str) else [c[2] for c in child])
        ]
        return random_forest(random, parts)[0]
    return joined(random, [child for _, _, child in children]) if random.random() < rate else children


def resegmented(random, segments, rate):
    cut = [segments[0]]
    for segment in segments[1:]:
        if random.random() < rate:
            cut[-1] += " " + segment
        else:
            cut.append(segment)
    return cut


def chain(segments):
    node = segments[-1]
    for segment in reversed(segments[:-1]):
        node = [("N", "span", segment), ("S", "elaboration", node)]
    return node


def rs3(*roots):
    ids, segments, groups, declared = count(1), [], [], set()
    pending = [(root, next(ids), "") for root in reversed(roots)]
    while pending:
        node, own, link = pending.pop()
        if isinstance(node, str):
            segments.append(f'<segment id="{own}"{link}>{escape(node)}</segment>')
            continue
        numbers, is_multinuclear = [next(ids) for _ in node], all(role == "N" for role, _, _ in node)
        groups.append(f'<group id="{own}" type="{"multinuc" if is_multinuclear else "span"}"{link}/>')
        nucleus = next(number for number, (role, _, _) in zip(numbers, node, strict=True) if role == "N")
        for number, (role, name, child) in reversed(list(zip(numbers, node, strict=True))):
            pending.append((child, number, f' parent="{own if role == "N" else nucleus}" relname={quoteattr(name)}'))
            declared.add((name, "multinuc" if is_multinuclear else "rst"))
    header = [f'<rel name={quoteattr(name)} type="{kind}"/>' for name, kind in sorted(declared) if name != "span"]
    lines = [
        "<rst>",
        "<header><relations>",
        *header,
        "</relations></header>",
        "<body>",
        *segments,
        *groups,
        "</body>",
        "</rst>",
    ]
    return "\n".join(lines) + "\n"


def write_corpus(random, folder, documents, coders=("a", "b"), size=14, rate=0.25):
    for coder in coders:
        (folder / coder).mkdir(parents=True, exist_ok=True)
    for number in range(documents):
        truth = random_forest(random, random_segments(random, random.randint(size // 2, size * 3 // 2)))[0]
        for coder in coders:
            (folder / coder / f"{number:06}.rs3").write_text(rs3(disturbed(random, truth, rate / 2)), encoding="utf-8")
    return [folder / coder for coder in coders]
