"""Dependency trees as CoNLL-U, and phrase structures as brackets."""

from tests.synthetic.discourse import WORDS

RELATIONS = ["nsubj", "obj", "det", "amod", "obl", "case", "advmod", "nmod"]
TAGS = ["NOUN", "VERB", "DET", "ADJ", "ADP"]
PHRASES = ["NP", "VP", "PP", "S"]


def conllu(rows, sent_id=None):
    """From (form, tag, head, relation) for each word."""
    lines = [
        f"{at}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n"
        for at, (form, tag, head, relation) in enumerate(rows, 1)
    ]
    return ("" if sent_id is None else f"# sent_id = {sent_id}\n") + "".join(lines) + "\n"


def dependency_versions(random, size, coders=2, rate=0.08):
    order = random.sample(range(1, size + 1), size)

    def attached(rank):
        return (random.choice(order[:rank]), random.choice(RELATIONS)) if rank else (0, "root")

    truth = {word: (random.choice(WORDS), random.choice(TAGS), *attached(rank)) for rank, word in enumerate(order)}
    versions = [
        {
            word: (*truth[word][:2], *attached(rank)) if random.random() < rate else truth[word]
            for rank, word in enumerate(order)
        }
        for _ in range(coders)
    ]
    return [conllu([version[word] for word in sorted(version)]) for version in versions]


def random_brackets(random, words):
    nodes = [f"({TAGS[len(word) % len(TAGS)]} {word})" for word in words]
    while len(nodes) > 1:
        at = random.randrange(len(nodes) - 1)
        width = random.choice([2, 2, 3])
        nodes[at : at + width] = [f"({random.choice(PHRASES)} {' '.join(nodes[at : at + width])})"]
    return nodes[0] + "\n"


def bracket_versions(random, size, coders=2, rate=0.2):
    words = random.choices(WORDS, k=size)
    truth = random_brackets(random, words)
    return [random_brackets(random, words) if random.random() < rate else truth for _ in range(coders)]


def write_files(random, folder, sentences, suffix=".conllu"):
    versions = dependency_versions if suffix == ".conllu" else bracket_versions
    made = [versions(random, random.randint(4, 24)) for _ in range(sentences)]
    paths = [folder / f"{coder}{suffix}" for coder in "ab"]
    for path, texts in zip(paths, zip(*made, strict=True), strict=True):
        path.write_text("".join(texts))
    return paths
