"""Placement as bin packing: ships are lengths, and water is straight stretches.

Searching square by square is hopeless on a large crowded board. Filling one stretch at a time, as
full as it will go and with the longest ships that do so, is quick and seldom leaves a ship over.
Counting shows as quickly that most fleets which do not fit cannot.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

# Exact filling costs a bit for each ship and cell. This many take a few tenths of a second.
_EXACT_BITS = 2_000_000_000


def share_out(stretches: Sequence[int], waiting: list[int]) -> list[list[int]]:
    """The ships for each stretch, taken out of `waiting`. Both are lengths, from the shortest."""
    shares = []
    bits = _EXACT_BITS
    for room in stretches:
        fitting = bisect_right(waiting, room)
        share = _longest_first(waiting, room)
        if sum(share) < room and len(share) < fitting and bits > 0:
            bits -= fitting * (room + 4_000)
            share = _fullest(waiting[:fitting], room)
        for length in share:
            del waiting[bisect_right(waiting, length) - 1]
        shares.append(share)
    return shares


def _longest_first(waiting: Sequence[int], room: int) -> list[int]:
    share, end = [], len(waiting)
    while end := bisect_right(waiting, room, hi=end):
        end -= 1
        share.append(waiting[end])
        room -= waiting[end]
    return share


def _fullest(fitting: Sequence[int], room: int) -> list[int]:
    """The longest ship, and the others that leave least of `room`, long ones for choice."""
    *others, longest = fitting
    room -= longest
    others = others[: bisect_right(others, room)]
    # Bit n of sums[i] says that some of the first i ships add up to n.
    sums, within_room = [1], (2 << room) - 1
    for length in others:
        sums.append((sums[-1] | sums[-1] << length) & within_room)
    share, left = [longest], sums.pop().bit_length() - 1
    for length, without in zip(reversed(others), reversed(sums), strict=True):
        if length <= left and without >> (left - length) & 1:
            share.append(length)
            left -= length
    return share


def too_many_from(rows: int, cols: int, lengths: Sequence[int]) -> int | None:
    """A length such that the ships at least that long cannot all fit, if counting shows one.

    `lengths` run from the shortest, and each fits the board alone.
    """
    short, long = sorted((rows, cols))
    totals = [0, *accumulate(lengths)]
    # A ship as long as the board takes a lane from every ship that would lie across.
    across = short - lengths.count(long)
    for length in sorted(set(lengths), reverse=True):
        # Cut every ship into bars of this length: the board must have room for that many.
        multiples = range(length, lengths[-1] + 1, length)
        bars = sum(len(lengths) - bisect_left(lengths, multiple) for multiple in multiples)
        if bars > _most_bars(short, long, length):
            return length
        if length > across:
            # These all lie lengthways, and one that leaves no room for another takes a whole lane.
            first = bisect_left(lengths, length)
            alone = max(first, bisect_right(lengths, long - length))
            if totals[alone] - totals[first] + (len(lengths) - alone) * long > short * long:
                return length
    return None


def _most_bars(short: int, long: int, length: int) -> int:
    if length > short:
        return short * (long // length)
    # Colour the diagonals in `length` colours. A bar covers one of each, so the rarest is a limit.
    down, across = short % length, long % length
    return (short * long - down * across) // length + max(down + across - length, 0)
