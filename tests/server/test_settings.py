import pytest

from battleship.server.settings import BadSetting, Settings, load_settings
from tests.docs_examples import ROOT, code_blocks


@pytest.fixture
def config(tmp_path):
    return tmp_path / "battleship.toml"


def test_options_win_over_variables_and_those_over_the_file(config, monkeypatch):
    config.write_text('raw_port = 1\ntext-port = 1\nweb_port = false\nhost = "::"')
    monkeypatch.setenv("BATTLESHIP_RAW_PORT", "2")
    monkeypatch.setenv("BATTLESHIP_TEXT_PORT", "2")
    monkeypatch.setenv("BATTLESHIP_CONFIG", str(config))
    settings = load_settings({"raw_port": "3"}, None)
    assert (settings.raw_port, settings.text_port, settings.web_port) == (3, 2, None)
    assert settings.host == "::"
    assert (Settings().host, Settings().text_port) == ("127.0.0.1", 4001)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"raw_port = 70000", "raw_port in .*: must be less than or equal to 65535, not '70000'"),
        (b"raw_prot = 1", "'raw_prot' in .* is not a setting"),
        (b"raw_clock = nan", "raw_clock in"),
        (b"raw_opponent = 'genius'", "'genius' is not a level"),
        (b"trusted_proxy = ['nearby']", "trusted_proxy in"),
        (b"[presets]\nclassic = 'clock=5'", "'classic' cannot be the name of a new preset"),
        (b"[presets]\nloop = 'loop'", "defined by itself"),
        (b"[presets]\ntiny = 'size=2x2'", "tiny: too crowded"),
        (b"[presets]\nblank = ''", "blank is empty: give it rules"),
        (b"[presets]\nblank = '  '", "blank is empty: give it rules"),
        (b"host = ", "is not valid TOML"),
        ("host = 'a'".encode("utf-16"), "is not UTF-8"),
    ],
)
def test_a_bad_file_names_the_cause(config, content, cause):
    config.write_bytes(content)
    with pytest.raises(BadSetting, match=cause):
        load_settings({}, config)


def test_a_bad_preset_is_not_offered_in_its_own_place(config):
    config.write_text("[presets]\nfast = 'quick clock=5'\nblitz = 'qick'")
    with pytest.raises(BadSetting, match="blitz: 'qick' is not a preset: there are ") as caught:
        load_settings({}, config)
    offered = str(caught.value).rpartition("there are ")[2].split(", ")
    assert ("quick" in offered, "fast" in offered, "blitz" in offered) == (True, True, False)


def test_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("BATTLESHIP_MAX_LINE", "long")
    with pytest.raises(BadSetting, match=r"^BATTLESHIP_MAX_LINE: must be a valid integer"):
        load_settings({}, None)


def test_the_manual_has_every_setting_with_its_default_and_its_example_loads(config):
    manual = (ROOT / "docs/server/reference.md").read_text()
    for name, field in Settings.model_fields.items():
        if field.description:
            assert f"| `{name}` | {field.default or ''}" in manual
    config.write_text(code_blocks("docs/server/reference.md", "toml")[0])
    assert "blitz" in load_settings({}, config).all_presets


def test_a_servers_own_preset_wins_over_a_built_in_one(tmp_path):
    (config := tmp_path / "server.toml").write_text("[presets]\npaper = 'size=8x8'")
    assert load_settings({}, config).all_presets["paper"] == "size=8x8"
