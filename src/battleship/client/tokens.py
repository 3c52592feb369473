"""The names and tokens that this user has on each server, in a file only they can read.

A running client holds a lock on its name, so that a second terminal opened with no `--name` is a
second player, and does not take the first one's seat.
"""

import hashlib
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Literal, Self

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from battleship._defaults import data_dir
from battleship._files import write_atomically
from battleship.client.address import Address
from battleship.client.client import Client
from battleship.client.errors import Refused
from battleship.core.errors import BattleshipError
from battleship.core.text import printable
from battleship.protocol.names import is_reserved, name_key
from battleship.protocol.sign_in import is_token

SOLO = "solo"
"""Stands for the server in games against the computer that have none."""
_LOOPBACK = ("127.0.0.1", "::1")


class _Login(BaseModel, frozen=True):
    server: str
    name: str
    token: str
    password: str | None = None
    """The club's, if the server asked for one."""


class _Saved(BaseModel):
    version: Literal[1] = 1
    logins: list[_Login]
    """The most recently used first."""


def server_key(address: Address) -> str:
    return str(address._replace(host="localhost") if address.host in _LOOPBACK else address)


class TokenFile:
    """Use it in a `with` that lasts as long as the client does."""

    def __init__(self, server: str, password: str | None = None) -> None:
        """The club's `password` is saved with any name that signs in."""
        self._server, self._password = server, password
        self._path = data_dir() / "tokens.json"
        self._locks = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._locks.close()

    @property
    def password(self) -> str | None:
        """The one that was given, or else the last that was saved."""
        with suppress(BattleshipError):  # said when a token is needed, which it may not be
            saved = (login.password for login in self._logins() if login.password)
            return self._password or next(saved, None)
        return self._password

    def names(self) -> list[str]:
        """The last used first."""
        return list(dict.fromkeys(login.name for login in self._logins()))

    def last_name(self) -> str | None:
        """The chosen name last used on this server, unless another client is using it now."""
        login = next((login for login in self._logins() if self.is_free(login.name)), None)
        return login.name if login and not is_reserved(login.name) else None

    async def sign_in(self, client: Client, name: str | None, token: str | None = None) -> None:
        """As that name; with none, as whoever was last here, or as a new guest.

        A recovery phrase or a link's secret will do for the `token`.
        """
        if name is None:
            free = (login.name for login in self._logins() if self._try_lock(login.name))
            name = next(free, None)
        tokens = self._tokens_of(name)
        if name and token:
            await client.hello(
                name, token if is_token(token) else await client.new_token(name, token)
            )
        elif not await _try_tokens(client.hello, name, tokens):
            # The server has forgotten them, or has another database: older tokens are kept.
            await _claim(client, None if tokens and is_reserved(name or "") else name)
        self.remember(client)

    async def follow(self, client: Client, name: str | None, token: str | None = None) -> bool:
        """Ask for the status of that name, or of the last one here. False if it is not ours."""
        name = name or next((login.name for login in self._logins()), None)
        return await _try_tokens(client.status, name, [token] if token else self._tokens_of(name))

    def remember(self, client: Client) -> None:
        """Its name as that is now, in place of any earlier name with the same token."""
        assert client.name is not None
        assert client.token is not None
        self._try_lock(client.name)
        login = _Login(
            server=self._server, name=client.name, token=client.token, password=self.password
        )
        with self._editing() as saved:
            saved.logins = [login, *self._except(saved.logins, login.token)]

    async def sign_out(self, client: Client) -> None:
        """Revoke every token that this machine has for the name. The client then stops."""
        assert client.name is not None
        assert client.token is not None
        for token in [*{*self._tokens_of(client.name)} - {client.token}, client.token]:
            await client.sign_out(client.name, token)
            self.forget(token)

    def forget(self, token: str | None) -> None:
        with self._editing() as saved:
            saved.logins = self._except(saved.logins, token)

    def _except(self, logins: list[_Login], token: str | None) -> list[_Login]:
        return [login for login in logins if (login.server, login.token) != (self._server, token)]

    def _tokens_of(self, name: str | None) -> list[str]:
        key = name_key(name or "")
        return [login.token for login in self._logins() if name_key(login.name) == key]

    def _logins(self) -> list[_Login]:
        with self._file_errors():
            return [login for login in self._read().logins if login.server == self._server]

    def _read(self) -> _Saved:
        if not (self._path.exists() and self._path.stat().st_size):
            return _Saved(logins=[])
        return _Saved.model_validate_json(self._path.read_bytes().removeprefix(b"\xef\xbb\xbf"))

    @contextmanager
    def _editing(self) -> Iterator[_Saved]:
        with self._file_errors(), self._lock("tokens"):
            yield (saved := self._read())
            content = saved.model_dump_json(indent=2, exclude_none=True)
            write_atomically(self._path, [content.encode()], private=True)

    def _try_lock(self, name: str) -> bool:
        try:
            with self._file_errors():
                self._locks.enter_context(self._name_lock(name).acquire(blocking=False))
        except Timeout:
            return False
        return True

    def is_free(self, name: str) -> bool:
        with TokenFile(self._server) as trial:
            return trial._try_lock(name)

    def _name_lock(self, name: str) -> FileLock:
        return self._lock(
            hashlib.sha256(f"{self._server} {name_key(name)}".encode()).hexdigest()[:16]
        )

    def _lock(self, what: str) -> FileLock:
        folder = self._path.parent / "locks"
        folder.mkdir(parents=True, exist_ok=True)
        return FileLock(folder / what, thread_local=False)

    @contextmanager
    def _file_errors(self) -> Iterator[None]:
        path = printable(str(self._path))
        try:
            yield
        except Timeout:
            raise
        except OSError as error:
            raise BattleshipError(f"cannot keep your tokens in {path}: {error.strerror}") from None
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"]))
            fault = printable(f"{where}: {first['msg']}" if where else first["msg"])
            cause = f"is damaged ({fault}): mend or move it"
            if where == "version" and isinstance(first["input"], int):
                cause = "is from a newer battleship: upgrade"
            raise BattleshipError(f"{path} {cause}") from None


async def _try_tokens(
    ask: Callable[[str | None, str], Awaitable[object]], name: str | None, tokens: list[str]
) -> bool:
    for token in tokens:
        try:
            await ask(name, token)
        except Refused as error:
            if error.code != "bad-token":
                raise
        else:
            return True
    return False


async def _claim(client: Client, name: str | None) -> None:
    try:
        await client.hello(name)
    except Refused as error:
        if error.code != "name-taken" or "HELLO" not in str(error):  # a look-alike says so itself
            raise
        advice = "choose another, or give its recovery phrase or a sign-in link"
        raise Refused(error.code, f"the name {name} is taken there: {advice}") from None
