import json
from random import Random

import pytest
from click.testing import CliRunner

from accordant.cli.main import accordant


@pytest.fixture
def random():
    return Random(7)


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file into the folder in which the test runs, and gives its name back."""
    monkeypatch.chdir(tmp_path)

    def written(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return written


@pytest.fixture
def command(write):
    def called(*arguments, status=0):
        outcome = CliRunner().invoke(accordant, list(map(str, arguments)), catch_exceptions=False)
        assert outcome.exit_code == status, outcome.output
        return json.loads(outcome.stdout) if "--json" in arguments and status != 2 else outcome.output

    return called
