"""Tournaments whose right answers come from elsewhere. Never edit the data.

In `gacrux.jsonl` the pairings and Buchholz scores are those of gacrux 1.11.65, under FIDE's rules
of 2026. `announced.jsonl` has logs with the standings that release 37ea858 gave them.
"""

import json
from pathlib import Path

import pytest

from battleship.tournament import log, rounds
from battleship.tournament.standings import standings, summary
from battleship.tournament.state import Tournament
from tests.tournament.evening import Evening


def recorded(name):
    lines = (Path(__file__).with_name("data") / name).read_text().splitlines()
    return pytest.mark.parametrize("event", [*map(json.loads, lines)], ids=range(len(lines)))


@recorded("gacrux.jsonl")
def test_a_swiss_is_paired_and_its_ties_broken_as_by_a_fide_engine(event):
    state = None
    for at, entry in log.read_entries(event["log"]):
        # Somebody who has not played yet is spared the bye here, and not by FIDE.
        if isinstance(entry, log.Paired) and (
            not state.rounds or all(each.fired_first or each.byes for each in state.still_in())
        ):
            assert set(rounds.next_round(state)) == set(map(tuple, entry.pairs))
        state = Tournament.after(state, at, entry)
    assert {row.key: row.tie_break for row in standings(state)} == event["buchholz"]


@recorded("announced.jsonl")
def test_a_finished_tournament_keeps_the_standings_that_were_announced(event):
    state = Tournament.replay(event["log"])
    rows = standings(state)
    assert [row.place for row in rows] == list(range(1, len(rows) + 1))
    assert event["standings"] == [
        [row.name, row.points, row.tie_break, row.played, row.wins, row.byes, row.state]
        for row in rows
    ]
    assert (summary(state).state, summary(state).winner) == (event["state"], event["winner"])


def test_a_swiss_that_ended_before_latecomers_added_rounds_is_not_short_of_one():
    evening = Evening("swiss", 8)
    evening.add([log.Entered("p8", "p8")])
    evening.play_rounds(3)
    ended = summary(Tournament.replay(evening.lines + '[0,"finish"]\n'))
    assert (ended.round, ended.rounds) == (3, 3)
