import click
import pytest

from tests.released.recorded import each_release, recorded
from tests.released.surface import breaks, commands, describe, python_names


@each_release
def test_python_names_keep_their_arguments_attributes_and_fields(release):
    assert list(breaks(recorded(release, "python"), python_names())) == []


@each_release
def test_commands_keep_their_flags_and_arguments(release):
    assert list(breaks(recorded(release, "commands"), commands())) == []


@pytest.mark.parametrize(
    ("later", "allowed"),
    [
        (lambda a, b=1, more=2, *, c=3, other=4: 0, True),
        (lambda a=0, b=1, c=3: 0, True),
        (lambda a, *, c=3: 0, False),
        (lambda a, b=2, *, c=3: 0, False),
        (lambda a, b, *, c=3: 0, False),
        (lambda a, more=2, b=1, *, c=3: 0, False),
        (lambda a, *, b=1, c=3: 0, False),
        (lambda a, /, b=1, *, c=3: 0, False),
        (lambda a, b=1, *, c=3, needed: 0, False),
        (lambda renamed, b=1, *, c=3: 0, False),
    ],
)
def test_a_function_may_only_gain_what_no_caller_notices(later, allowed):
    released = describe(lambda a, b=1, *, c=3: 0)
    assert (not list(breaks({"f": released}, {"f": describe(later)}))) == allowed


def test_a_command_may_gain_a_flag_but_not_lose_one():
    one, two = (
        commands(click.Command("x", params=[click.Option([flag]) for flag in flags]), "x")
        for flags in (["--a"], ["--a", "--b"])
    )
    assert list(breaks(one, two)) == []
    assert list(breaks(two, one)) == ["x: --b is gone"]
