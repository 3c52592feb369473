"""Settings: each is an option, a `BATTLESHIP_*` variable and a key of the TOML file."""

import os
import re
import tomllib
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, IPvAnyNetwork, ValidationError, field_validator
from pydantic_settings import (
    BaseSettings,
    EnvSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from battleship import _defaults
from battleship.ai import LEVELS, find_level
from battleship.core.errors import BadRules, Malformed
from battleship.core.rules import PRESETS, Rules
from battleship.core.text import is_word, printable, quote
from battleship.protocol.raw import USUAL_CLOCK
from battleship.store.records import Durability


class BadSetting(Malformed):
    pass


def _off_is_none(value: object) -> object:
    return None if value is False or str(value).lower() == "off" else value


def _on_or_off(value: object) -> object:
    word = str(value).lower()
    return {"true": "on", "false": "off"}.get(word, word)


def _several(value: object) -> object:
    if _off_is_none(value) is None:
        return []
    return value.replace(",", " ").split() if isinstance(value, str) else value


_Port = Annotated[Annotated[int, Field(ge=0, le=65535)] | None, BeforeValidator(_off_is_none)]
_Seconds = Annotated[float, Field(ge=0.001, le=31_536_000)]
_Count = Annotated[int, Field(ge=1)]


def _setting(default: Any, metavar: str, description: str) -> Any:
    return Field(default, title=metavar, description=description)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="BATTLESHIP_", env_ignore_empty=True, frozen=True)

    host: Annotated[str, Field(min_length=1)] = _setting(
        "127.0.0.1", "ADDRESS", "Where to listen; 0.0.0.0 lets other machines in."
    )
    raw_port: _Port = _setting(_defaults.RAW_PORT, "PORT", "For bots; 0 for any free port, or off.")
    text_port: _Port = _setting(_defaults.TEXT_PORT, "PORT", "For terminals; 0 or off likewise.")
    web_port: _Port = _setting(_defaults.WEB_PORT, "PORT", "For browsers; 0 or off likewise.")
    public_url: str | None = _setting(
        None, "URL", "The page's address in links and QR codes. Default: this machine's."
    )
    db: str | None = _setting(
        None, "PATH|URL", "A SQLite file or a postgresql:// URL. Default: in your data directory."
    )
    durability: Durability = _setting(
        "power", "power|process", "Whether SQLite's moves survive power loss, or only a crash."
    )
    raw_opponent: str | None = _setting(
        None, "LEVEL", f"Every raw bot plays this at once: {', '.join(LEVELS)}."
    )
    raw_clock: _Seconds = _setting(USUAL_CLOCK, "SECONDS", "A raw bot's time for a turn.")
    absence: _Seconds = _setting(
        86_400, "SECONDS", "A move with no clock may take so long before the others may call off."
    )
    invitation_lasts: _Seconds = _setting(
        86_400, "SECONDS", "How long an invitation, a link or a rematch offer stays open."
    )
    max_invitations: _Count = _setting(10, "N", "Open invitations and links of one player.")
    password: Annotated[str | None, Field(pattern=r"\S", max_length=100, repr=False)] = _setting(
        None, "TEXT", "Only those who know it get in. The raw port is then off."
    )
    chat: Annotated[Literal["on", "off"], BeforeValidator(_on_or_off)] = _setting(
        "on", "on|off", "Whether players may chat."
    )
    push: Annotated[Literal["on", "off"], BeforeValidator(_on_or_off)] = _setting(
        "on", "on|off", "Whether players may ask for nudges by Web Push."
    )
    push_hosts: Annotated[list[str], NoDecode, BeforeValidator(_several)] = _setting(
        "off", "HOSTS", "Push services to send to, besides the browser makers'."
    )
    rated_per_day: Annotated[int, Field(ge=0)] = _setting(
        10, "N", "Rated games a day between the same two players."
    )
    thinkers: Annotated[int, Field(ge=0, le=61)] | None = _setting(
        None, "N", "Processes for the hard opponent; 0 for a thread. Default: the cores less one."
    )
    max_connections: _Count = _setting(20_000, "N", "Connections in all.")
    max_per_address: _Count = _setting(2048, "N", "Connections from one address.")
    names_per_hour: _Count = _setting(1024, "N", "New players, named or guests, from one address.")
    commands_per_second: _Count = _setting(20, "N", "For each connection; legal moves are free.")
    chat_per_minute: _Count = _setting(30, "N", "For each name.")
    max_line: Annotated[int, Field(ge=128)] = _setting(4096, "BYTES", "The longest command.")
    max_output: Annotated[int, Field(ge=1024)] = _setting(
        1 << 20, "BYTES", "Output queued for a slow reader before it is dropped."
    )
    hello_timeout: _Seconds = _setting(
        60, "SECONDS", "How long a connection with no name may stay silent."
    )
    tls_cert: Path | None = _setting(None, "FILE", "Use TLS on the text and web ports (PEM chain).")
    tls_key: Path | None = _setting(None, "FILE", "Its private key, unless in the same file.")
    trusted_proxy: Annotated[list[IPvAnyNetwork], NoDecode, BeforeValidator(_several)] = _setting(
        "127.0.0.0/8,::1", "NETWORKS", "Proxies whose X-Forwarded-For is believed, or off."
    )
    log_level: Literal["debug", "info", "warning", "error"] = _setting(
        "info", "LEVEL", "debug, info, warning or error."
    )
    presets: dict[str, str] = Field(default_factory=dict)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # A private server must not pick up the variables meant for a public one.
        return (init_settings,)

    @field_validator("public_url")
    @classmethod
    def _start_of_a_link(cls, url: str | None) -> str | None:
        if url and not re.fullmatch(r"https?://[^\s/?#@]+[^\s?#]*", url, re.IGNORECASE):
            raise ValueError(f"{quote(url)} must be an address such as https://club.example/")
        return f"{url.rstrip('/')}/" if url else None

    @field_validator("push_hosts")
    @classmethod
    def _origins(cls, hosts: list[str]) -> list[str]:
        for host in hosts:
            if not re.fullmatch(r"(https?://)?[a-z0-9.-]+(:[0-9]+)?/?", host.lower()):
                raise ValueError(f"{quote(host)} must be a host such as push.club.example")
        urls = [host if "://" in host else f"https://{host}" for host in hosts]
        return [url.lower().removesuffix("/") for url in urls]

    @field_validator("raw_opponent")
    @classmethod
    def _known_level(cls, name: str | None) -> str | None:
        return None if name is None else find_level(name).name

    @field_validator("presets")
    @classmethod
    def _playable_presets(cls, presets: dict[str, str]) -> dict[str, str]:
        presets = {name.lower(): words for name, words in presets.items()}
        for name in presets:
            if name in ("classic", "private") or not is_word(name, "_-"):
                raise ValueError(f"{quote(name)} cannot be the name of a new preset")
            if not presets[name].strip():
                raise ValueError(f'{name} is empty: give it rules, such as "quick clock=5"')
            try:
                Rules.parse(name, {**PRESETS, **presets})
            except BadRules as error:
                raise ValueError(f"{name}: {error}") from None
        return presets

    @cached_property
    def all_presets(self) -> Mapping[str, str]:
        """The server's own come first, so that a new built-in name takes none of them away."""
        return {**PRESETS, **self.presets}

    @property
    def database(self) -> str:
        return self.db or str(_defaults.server_db())


def load_settings(options: Mapping[str, object], config: Path | None) -> Settings:
    """Options win over the environment, and that over the file. Raises `BadSetting`."""
    if config is None and (named := os.environ.get("BATTLESHIP_CONFIG")):
        config = Path(named)
    from_file = _read_file(config) if config else {}
    try:
        from_environment = EnvSettingsSource(Settings)()
    except ValueError:
        raise BadSetting('BATTLESHIP_PRESETS must be JSON, like {"blitz": "clock=5"}') from None
    values: dict[str, Any] = {**from_file, **from_environment, **options}
    try:
        return Settings(**values)
    except ValidationError as error:
        first = error.errors()[0]
        key = str(first["loc"][0])
        if key in options:
            where = f"--{key.replace('_', '-')}"
        elif key in from_environment:
            where = f"BATTLESHIP_{key.upper()}"
        else:
            where = f"{key} in {config}"
        if first["type"] == "value_error":
            cause = first["msg"].removeprefix("Value error, ")
        else:
            # The value is not quoted back if it may hold a password.
            given = "" if key in ("db", "password") else f", not {quote(str(first['input']))}"
            cause = first["msg"].partition(", unable")[0].replace("Input should", "must") + given
        raise BadSetting(printable(f"{where}: {cause}")) from None


def _read_file(path: Path) -> dict[str, object]:
    try:
        document = tomllib.loads(path.read_bytes().decode("utf-8-sig"))
    except OSError as error:
        raise BadSetting(printable(f"cannot read {path}: {error.strerror}")) from None
    except UnicodeDecodeError:
        raise BadSetting(printable(f"{path} is not UTF-8: save it as that")) from None
    except tomllib.TOMLDecodeError as error:
        raise BadSetting(printable(f"{path} is not valid TOML: {error}")) from None
    values = {key.replace("-", "_"): value for key, value in document.items()}
    for key in values:
        if key not in Settings.model_fields:
            raise BadSetting(
                f"{quote(key)} in {printable(str(path))} is not a setting: "
                "battleship serve --help lists them"
            )
    return values
