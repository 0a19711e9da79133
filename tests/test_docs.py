"""The examples in the README and the docs run, in a folder that holds the demo corpus."""

import json
import re
import shlex
from pathlib import Path

import pytest

from accordant.tasks.demo import copy_corpus

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
EXAMPLES = {
    name: re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    for name, page in PAGES.items()
}


@pytest.mark.parametrize("name", [name for name, examples in EXAMPLES.items() if examples])
def test_the_examples_run(command, name):
    copy_corpus(Path("corpus"))
    for language, example in EXAMPLES[name]:
        if language == "python":
            exec(example, {})
            continue
        for line in example.splitlines():
            call, _, stored = line.partition(" > ")
            program, *arguments = shlex.split(call)
            output = command(*arguments)
            assert (program, bool(output)) == ("accordant", True)
            if stored:
                Path(stored).write_text(json.dumps(output))


@pytest.mark.parametrize("name", PAGES)
def test_the_links_lead_somewhere(name):
    for target, anchor in re.findall(r"\]\(([\w./]+)#?([\w-]*)\)", PAGES[name].read_text(encoding="utf-8")):
        content = (PAGES[name].parent / target).read_text(encoding="utf-8", errors="replace")
        assert not anchor or anchor in [
            title.lower().replace(" ", "-") for title in re.findall(r"^#+ (.*)", content, re.M)
        ]
