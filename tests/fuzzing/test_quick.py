import pytest
from hypothesis import HealthCheck, given, settings

from tests.fuzzing.mutation import edits, survive
from tests.fuzzing.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_the_sound_input_is_scored(name):
    assert survive(TARGETS[name], (0, []))


@pytest.mark.parametrize("name", TARGETS)
@settings(max_examples=25, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(edits)
def test_only_our_own_error_comes_out(name, drawn):
    survive(TARGETS[name], drawn)
