"""The tables, as migrations: entry N takes a database from version N to N + 1.

A migration is a list of steps, each some SQL or a function from `upgrades`. All the steps that a
database needs run in order, in one transaction. A released migration is never edited.
"""

from collections.abc import Awaitable, Callable

from battleship.store import upgrade_seats, upgrades
from battleship.store.records import SeatRow, Sql, Unusable

Step = str | Callable[[Sql], Awaitable[None]]


def _first_tables(identity: str, blob: str, clustered: str) -> str:
    return f"""
    CREATE TABLE live (
        game TEXT PRIMARY KEY,
        opened BIGINT NOT NULL,
        public INTEGER NOT NULL DEFAULT 0,
        started INTEGER NOT NULL DEFAULT 0,
        names TEXT NOT NULL DEFAULT '',
        rules TEXT NOT NULL DEFAULT '',
        hosts TEXT NOT NULL DEFAULT '',
        log TEXT NOT NULL DEFAULT ''
    );
    CREATE TABLE claims (claim TEXT PRIMARY KEY, game TEXT NOT NULL) {clustered};
    CREATE INDEX claims_by_game ON claims (game);
    CREATE TABLE games (
        id {identity} PRIMARY KEY,
        code TEXT NOT NULL UNIQUE,
        ended BIGINT NOT NULL,
        names TEXT NOT NULL,
        winner TEXT,
        reason TEXT NOT NULL,
        shots INTEGER NOT NULL,
        rated INTEGER NOT NULL,
        rules TEXT NOT NULL,
        log {blob} NOT NULL
    );
    CREATE TABLE appearances (
        player TEXT NOT NULL,
        game BIGINT NOT NULL,
        PRIMARY KEY (player, game)
    ) {clustered};
    CREATE INDEX appearances_by_game ON appearances (game);
    CREATE TABLE players (
        key TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        token TEXT NOT NULL,
        guest INTEGER NOT NULL,
        created BIGINT NOT NULL,
        untold TEXT,
        games BIGINT NOT NULL DEFAULT 0,
        wins BIGINT NOT NULL DEFAULT 0,
        shots BIGINT NOT NULL DEFAULT 0,
        hits BIGINT NOT NULL DEFAULT 0,
        mu DOUBLE PRECISION,
        sigma DOUBLE PRECISION,
        rating DOUBLE PRECISION
    ) {clustered};
    CREATE INDEX players_by_rating ON players (rating DESC, key) WHERE rating IS NOT NULL;
    CREATE TABLE pairings (
        pair TEXT PRIMARY KEY,
        day INTEGER NOT NULL,
        games INTEGER NOT NULL
    ) {clustered};
    """


def _second_tables(identity: str, clustered: str) -> str:
    computers = "".join(
        f"INSERT INTO appearances SELECT 'computer-{level}', id FROM games"
        f" WHERE ',' || names || ',' LIKE '%,computer-{level},%';"
        for level in ("random", "easy", "medium", "hard")
    )
    rated = (
        "SELECT count(*) FROM appearances JOIN games ON id = game WHERE player = key AND rated = 1"
    )
    return f"""
    ALTER TABLE claims ADD player TEXT;
    CREATE INDEX claims_by_player ON claims (player) WHERE player IS NOT NULL;
    ALTER TABLE players ADD rated_games BIGINT NOT NULL DEFAULT 0;
    ALTER TABLE players ADD rated_wins BIGINT NOT NULL DEFAULT 0;
    UPDATE players SET rated_games = ({rated}), rated_wins = ({rated} AND winner = name)
        WHERE rating IS NOT NULL;
    {computers}
    CREATE TABLE ratings (
        player TEXT NOT NULL,
        game BIGINT NOT NULL,
        rating DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (player, game)
    ) {clustered};
    CREATE INDEX ratings_by_game ON ratings (game);
    INSERT INTO ratings SELECT key, max(id), rating
        FROM players JOIN appearances ON player = key JOIN games ON id = game
        WHERE rated = 1 AND rating IS NOT NULL GROUP BY key, rating;
    CREATE TABLE names (
        key TEXT PRIMARY KEY,
        player TEXT NOT NULL,
        shape TEXT,
        folded_shape TEXT
    ) {clustered};
    INSERT INTO names (key, player) SELECT key, key FROM players WHERE guest = 0;
    CREATE INDEX names_by_shape ON names (shape);
    CREATE INDEX names_by_folded_shape ON names (folded_shape);
    CREATE TABLE notes (
        player TEXT NOT NULL,
        about TEXT NOT NULL,
        what TEXT NOT NULL,
        who TEXT,
        made BIGINT NOT NULL,
        PRIMARY KEY (player, about)
    ) {clustered};
    CREATE TABLE ignored (
        player TEXT NOT NULL,
        other TEXT NOT NULL,
        what TEXT NOT NULL,
        PRIMARY KEY (player, other, what)
    ) {clustered};
    CREATE TABLE chat (
        id {identity} PRIMARY KEY,
        room TEXT NOT NULL,
        said BIGINT NOT NULL,
        player TEXT NOT NULL,
        for_players INTEGER NOT NULL,
        text TEXT NOT NULL
    );
    CREATE INDEX chat_by_room ON chat (room, id);
    CREATE INDEX chat_by_time ON chat (said);
    CREATE TABLE tournaments (
        id {identity} PRIMARY KEY,
        code TEXT NOT NULL UNIQUE,
        seq INTEGER NOT NULL,
        host TEXT NOT NULL,
        public INTEGER NOT NULL,
        ended BIGINT,
        summary TEXT NOT NULL
    );
    CREATE INDEX tournaments_under_way ON tournaments (host) WHERE ended IS NULL;
    CREATE TABLE tournament_logs (
        tournament TEXT NOT NULL,
        seq INTEGER NOT NULL,
        lines TEXT NOT NULL,
        PRIMARY KEY (tournament, seq)
    ) {clustered};
    CREATE TABLE entrants (
        tournament TEXT NOT NULL,
        player TEXT NOT NULL,
        PRIMARY KEY (tournament, player)
    ) {clustered};
    CREATE INDEX entrants_by_player ON entrants (player);
    ALTER TABLE players ADD moderator INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE players ADD silenced INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE players ADD banned INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE players ADD unranked INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE players ADD link TEXT;
    ALTER TABLE players ADD link_until BIGINT;
    CREATE TABLE acts (
        id {identity} PRIMARY KEY,
        made BIGINT NOT NULL,
        moderator TEXT,
        act TEXT NOT NULL,
        player TEXT NOT NULL,
        detail TEXT NOT NULL
    );
    """


def _third(identity: str, clustered: str) -> list[Step]:
    return [
        # Look-alike names
        upgrades.shape_names,
        # A token for each device, recovery phrases, and the address for sign-in links
        f"""
        CREATE TABLE devices (
            player TEXT NOT NULL,
            token TEXT NOT NULL,
            used BIGINT NOT NULL,
            shared INTEGER NOT NULL DEFAULT 0,
            came_by TEXT,
            link TEXT,
            link_until BIGINT,
            PRIMARY KEY (player, token)
        ) {clustered};
        INSERT INTO devices (player, token, used, shared)
            SELECT key, token, created, 1 FROM players;
        ALTER TABLE players DROP COLUMN token;
        ALTER TABLE players ADD phrase TEXT;
        CREATE TABLE page (id INTEGER PRIMARY KEY, url TEXT NOT NULL);
        """,
        # Web Push
        f"""
        ALTER TABLE devices ADD push TEXT;
        ALTER TABLE devices ADD push_held BIGINT NOT NULL DEFAULT 0;
        CREATE TABLE push_key (id INTEGER PRIMARY KEY, secret TEXT NOT NULL);
        CREATE TABLE nudges (
            player TEXT NOT NULL,
            device TEXT NOT NULL,
            game TEXT NOT NULL,
            occasion TEXT NOT NULL,
            step INTEGER NOT NULL,
            due BIGINT NOT NULL,
            tries INTEGER NOT NULL,
            PRIMARY KEY (player, game, device)
        ) {clustered};
        CREATE INDEX nudges_by_due ON nudges (due);
        """,
        # Private history
        "ALTER TABLE games ADD public INTEGER NOT NULL DEFAULT 1;",
        upgrades.hide_private_games,
        "CREATE INDEX public_games ON games (id) WHERE public = 1;",
        # Names that a program plays under
        "ALTER TABLE players ADD bot INTEGER NOT NULL DEFAULT 0;",
        # Tournaments' final standings, and their lists in the order of `id`, which `number` repeats
        """
        ALTER TABLE tournaments ADD standings TEXT;
        ALTER TABLE entrants ADD number BIGINT;
        UPDATE entrants SET number = (SELECT id FROM tournaments WHERE code = tournament);
        DROP INDEX entrants_by_player;
        CREATE INDEX entrants_by_player ON entrants (player, number);
        CREATE INDEX public_tournaments ON tournaments (id) WHERE public = 1;
        CREATE INDEX tournaments_by_host ON tournaments (host, id);
        """,
    ]


def _seats(clustered: str) -> list[Step]:
    return [
        f"""
        CREATE TABLE seats (
            player TEXT NOT NULL,
            game TEXT NOT NULL,
            seq INTEGER NOT NULL DEFAULT 0,
            made BIGINT NOT NULL,
            state TEXT NOT NULL,
            who TEXT,
            reason TEXT,
            bound INTEGER NOT NULL DEFAULT 0,
            since BIGINT NOT NULL DEFAULT 0,
            allowed BIGINT NOT NULL DEFAULT 0,
            timed INTEGER NOT NULL DEFAULT 0,
            how TEXT NOT NULL DEFAULT '',
            origin TEXT,
            unrated TEXT,
            names TEXT NOT NULL DEFAULT '',
            rules TEXT NOT NULL DEFAULT '',
            PRIMARY KEY (player, game)
        ) {clustered};
        CREATE UNIQUE INDEX one_live_game ON seats (player) WHERE bound = 1;
        ALTER TABLE live ADD wake BIGINT NOT NULL DEFAULT 0;
        ALTER TABLE live ADD claim TEXT;
        ALTER TABLE live ADD lane INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE live ADD over_limit INTEGER NOT NULL DEFAULT 0;
        CREATE INDEX live_by_wake ON live (wake);
        CREATE UNIQUE INDEX live_by_claim ON live (claim, lane) WHERE claim IS NOT NULL;
        CREATE INDEX live_listed ON live (started, opened DESC, game) WHERE public = 1;
        CREATE TABLE pauses (began BIGINT, ended BIGINT, PRIMARY KEY (began, ended)) {clustered};
        CREATE TABLE alive (at BIGINT NOT NULL);
        INSERT INTO alive VALUES (0);
        CREATE INDEX blocked_by ON ignored (other) WHERE what = 'block';
        ALTER TABLE acts ADD applied INTEGER NOT NULL DEFAULT 0;
        UPDATE acts SET applied = 1 WHERE act <> 'ban';
        CREATE INDEX acts_to_apply ON acts (id) WHERE applied = 0;
        """,
        upgrade_seats.seat_players,
        "DROP TABLE claims; DROP TABLE notes; ALTER TABLE players DROP untold;",
    ]


_POSTGRES_IDENTITY = "BIGINT GENERATED BY DEFAULT AS IDENTITY"

SQLITE: list[list[Step]] = [
    [
        _first_tables("INTEGER", "BLOB", "WITHOUT ROWID"),
        "CREATE TABLE journal (id INTEGER PRIMARY KEY, appends TEXT NOT NULL);",
    ],
    [_second_tables("INTEGER", "WITHOUT ROWID")],
    [
        *_third("INTEGER", "WITHOUT ROWID"),
        "ALTER TABLE live ADD seq INTEGER NOT NULL DEFAULT 0;",
        "ALTER TABLE live ADD due BIGINT NOT NULL DEFAULT 0;",
        upgrade_seats.fold_journal,
        *_seats("WITHOUT ROWID"),
    ],
]

POSTGRES: list[list[Step]] = [
    [
        _first_tables(_POSTGRES_IDENTITY, "BYTEA", ""),
        """
        ALTER TABLE live
            ADD seq INTEGER NOT NULL DEFAULT 0,
            ADD due BIGINT NOT NULL DEFAULT 0,
            ADD shared BOOLEAN NOT NULL DEFAULT false,
            -- Every move rewrites its row: leave room on the page, and keep the log in line.
            SET (fillfactor = 25, toast_tuple_target = 8160);
        CREATE TABLE servers (host TEXT PRIMARY KEY, beat BIGINT NOT NULL, resumed BIGINT NOT NULL);
        CREATE TABLE notices (
            id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
            host TEXT NOT NULL,
            posted BIGINT NOT NULL,
            body TEXT NOT NULL
        );
        """,
    ],
    [
        _second_tables(_POSTGRES_IDENTITY, ""),
        """
        CREATE TABLE online (
            key TEXT NOT NULL,
            host TEXT NOT NULL,
            named BOOLEAN NOT NULL,
            holds BOOLEAN NOT NULL,
            PRIMARY KEY (key, host)
        );
        """,
    ],
    [*_third(_POSTGRES_IDENTITY, ""), *_seats("")],
]

VERSION = len(SQLITE)

# The columns that both databases have, for copying one into the other.
SHARED = {
    "players": "key name phrase guest created games wins shots hits mu sigma rating"
    " rated_games rated_wins moderator silenced banned unranked bot link link_until",
    "devices": "player token used shared came_by link link_until push push_held",
    "push_key": "id secret",
    "nudges": "player device game occasion step due tries",
    "acts": "id made moderator act player detail applied",
    "tournaments": "id code seq host public ended summary standings",
    "tournament_logs": "tournament seq lines",
    "entrants": "tournament player number",
    "names": "key player shape folded_shape",
    "ignored": "player other what",
    "chat": "id room said player for_players text",
    "pairings": "pair day games",
    "games": "id code ended names winner reason shots rated rules log public",
    "appearances": "player game",
    "ratings": "player game rating",
    "seats": " ".join(SeatRow._fields),
    "pauses": "began ended",
    "alive": "at",
    "live": "game opened public started names rules hosts log seq due wake claim lane over_limit",
}


async def migrate(
    migrations: list[list[Step]], script: Callable[[str], Awaitable[object]], sql: Sql
) -> None:
    """In the caller's transaction. `script` runs several statements, and `sql` one."""
    for migration in migrations:
        for step in migration:
            await (script(step) if isinstance(step, str) else step(sql))


def refuse_newer(version: int, label: str) -> None:
    if version > VERSION:
        raise Unusable(
            f"{label} was written by a newer battleship (schema {version}; "
            f"this one knows {VERSION}): upgrade to open it"
        )


def refuse_older(version: int, label: str) -> None:
    """For a program that does not own the database: an older server may be using it."""
    if version < VERSION:
        raise Unusable(
            f"{label} is from an older battleship (schema {version}; this one has {VERSION}), and "
            "only a server upgrades it: run this command with the older release, or take a backup, "
            "stop the older server and start this release's battleship serve on it"
        )
