import pytest

from battleship import core
from battleship.core.rules import PRESETS
from tests.docs_examples import ROOT, code_blocks


def test_every_public_name_can_be_imported():
    assert all(getattr(core, name) for name in core.__all__)


def test_private_names_cannot():
    with pytest.raises(AttributeError):
        core.visible  # noqa: B018


def test_the_manuals_example_prints_what_it_says(capsys):
    [example], [printed] = (
        code_blocks("docs/playing/rules.md", kind) for kind in ("python", "text")
    )
    exec(example, {})
    assert capsys.readouterr().out == printed


def test_the_manual_spells_out_each_preset():
    manual = (ROOT / "docs/playing/rules.md").read_text(encoding="utf-8")
    for name, words in PRESETS.items():
        assert f"| `{name}` | {f'`{words}`' if words else 'the defaults'} |" in manual
