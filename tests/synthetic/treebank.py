"""Parse forests, simulated coders who log as the LKB or FFTB do, and their profiles."""

from collections import defaultdict
from typing import NamedTuple

from tests.synthetic.discourse import WORDS

RULES = ["hd-cmp", "hd-adj", "sb-hd", "sp-hd", "aj-hd", "n-n", "mrk-nh", "np-np"]
COLUMNS = {
    "item": "i-id:integer i-input:string",
    "run": "run-id:integer grammar:string",
    "parse": "parse-id:integer run-id:integer i-id:integer readings:integer",
    "tree": "parse-id:integer t-version:integer t-active:integer t-author:string t-end:string",
    "decision": "parse-id:integer t-version:integer d-state:integer d-type:integer d-key:string d-value:string "
    "d-start:integer d-end:integer",
    "preference": "parse-id:integer t-version:integer result-id:integer",
    "result": "parse-id:integer result-id:integer derivation:string mrs:string",
}


class Parse(NamedTuple):
    derivation: str
    properties: frozenset  # of (type, key, start, end)
    mrs: str = ""


def escaped(field):
    return str(field).replace("\\", "\\\\").replace("@", "\\s").replace("\n", "\\n")


def random_parse(random, words):
    nodes = [(at, at + 1, f'({at} {word}_1 0.0 {at} {at + 1} ("{word}"))') for at, word in enumerate(words)]
    properties = set()
    while len(nodes) > 1:
        at = min(random.randrange(len(nodes) - 1), random.randrange(len(nodes) - 1))
        (start, middle, left), (_, end, right) = nodes[at : at + 2]
        rule = RULES[(3 * start + end + middle) % len(RULES)]
        properties.add((3, rule, start, end))
        nodes[at : at + 2] = [
            (start, end, f"({20 + len(nodes)} {rule} {random.random():.3f} {start} {end} {left} {right})")
        ]
    return Parse(f"(root {nodes[0][2]})", frozenset(properties))


def random_forest(random, size=7, readings=6):
    words = random.choices(WORDS, k=size)
    parses = {parse.properties: parse for parse in (random_parse(random, words) for _ in range(readings))}
    return " ".join(words), list(parses.values())


def marks_for(random, parses, target, style):
    """(state, discriminant) until only the target is left."""
    everything = frozenset().union(*(parse.properties for parse in parses))
    left, marks = parses, {}
    while len(left) > 1:
        undecided = sorted(
            each for each in everything if 0 < sum(each in parse.properties for parse in left) < len(left)
        )
        clicked = random.choice([each for each in undecided if style == "lkb" or each in target.properties])
        marks[clicked] = 1 if clicked in target.properties else 2
        left = [parse for parse in left if (clicked in parse.properties) == (clicked in target.properties)]
    if style == "fftb":
        return [(state, (7, *each[1:])) for each, state in marks.items()]
    return [(state, each) for each, state in (dict.fromkeys(sorted(everything - target.properties), 4) | marks).items()]


class Profile:
    def __init__(self, coder, style="lkb", grammar="toy grammar"):
        self.coder, self.style = coder, style
        self.rows = defaultdict(list, run=[(1, grammar)])

    def add(self, item, text, parses, chosen, marks):
        """`chosen` is the accepted parse's number, or None for a rejection."""
        parse, rows = item + 100, self.rows
        rows["item"].append((item, text))
        rows["parse"].append((parse, 1, item, len(parses)))
        rows["tree"].append((parse, 1, int(chosen is not None), self.coder, f"{self.coder} {item}"))
        version = -1 if self.style == "fftb" else 1
        rows["decision"] += [
            (parse, version, state, kind, key, "", start, end) for state, (kind, key, start, end) in marks
        ]
        if chosen is not None:
            rows["preference"].append((parse, 1, chosen))
            rows["result"].append((parse, chosen, parses[chosen].derivation, parses[chosen].mrs))

    def annotate(self, random, item, forest, error, rejection=0.0):
        text, parses = forest
        chosen = random.randrange(len(parses)) if random.random() < error else 0
        marks = marks_for(random, parses, parses[chosen], self.style)
        if random.random() < rejection:
            chosen, marks = None, marks[:1] if self.style == "lkb" else []
        self.add(item, text, parses, chosen, marks)

    def write(self, parent):
        folder = parent / self.coder
        folder.mkdir(parents=True)
        fields = {
            table: "".join(f"  {field.replace(':', ' :')}\n" for field in each.split())
            for table, each in COLUMNS.items()
        }
        (folder / "relations").write_text("\n".join(f"{table}:\n{each}" for table, each in fields.items()))
        for table in COLUMNS:
            lines = ("@".join(map(escaped, row)) + "\n" for row in self.rows[table])
            (folder / table).write_text("".join(lines), encoding="utf-8")
        return folder


def write_profiles(random, folder, forests, style="lkb", error=0.2, rejection=0.0, coders=("a", "b")):
    profiles = [Profile(coder, style) for coder in coders]
    for item, forest in enumerate(forests, 1):
        for profile in profiles:
            profile.annotate(random, item, forest, error, rejection)
    return [profile.write(folder) for profile in profiles]
