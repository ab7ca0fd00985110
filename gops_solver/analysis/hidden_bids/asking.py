"""Any player as a policy over arrays of histories, which is the one form in which `hidden/` asks for mixes."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from gops_solver.game.arrays import Ints, card_masks
from gops_solver.game.cards import to_mask
from gops_solver.game.concealed import cannot_know
from gops_solver.game.hidden_view import hidden_view
from gops_solver.game.rules import Rules
from gops_solver.game.view import View
from gops_solver.hidden.histories import Histories, Policy
from gops_solver.players.batch import Batch
from gops_solver.players.player import Player
from gops_solver.players.watching import Reads
from gops_solver.walk.batches import FEW_POSITIONS, slices
from gops_solver.walk.groups import Floats
from gops_solver.walk.studied import StudiedPlayer

_VIEWS_AT_ONCE = 256


@contextmanager
def policy_of(player: Player, rules: Rules) -> Iterator[Policy]:
    """A bot's process ends with the block. A bot whose answers changed within it is refused at its end."""
    if player.strategy:
        yield player.strategy().mixes
        return
    with StudiedPlayer(player, rules) as studied:
        if not player.positional:
            studied.remembers = True  # it may, even if its trial games did not show it
        yield lambda histories: _mixes(studied, histories)
        studied.check_steady()


def _mixes(studied: StudiedPlayer, histories: Histories) -> Floats:
    """Of the histories that are alike in all that the bot reads, it is asked about one. A table reads very little."""
    if studied.takes_arrays:
        parts = slices(histories.size, FEW_POSITIONS)
        return np.concatenate([_ask_in_arrays(studied, histories.take(part)) for part in parts])
    while studied.positional:
        reads = studied.reads
        examples, example_of_row = _alike(histories, reads)
        mixes = _ask(studied, histories.take(examples))
        if studied.reads == reads:
            return mixes[example_of_row]
    return _ask(studied, histories)


def _alike(histories: Histories, reads: Reads) -> tuple[Ints, Ints]:
    """A row from each set of rows that look the same to a bot which reads so much, and for each row its set."""
    columns = [histories.hand, histories.showing]
    if reads >= Reads.PRIZES:
        columns.append(_prizes_gone(histories))
    if reads >= Reads.THEIR_HAND:
        columns.append(histories.pot)
    if reads >= Reads.LEAD:
        columns.append(histories.lead - histories.lead.min())
    keys = np.ravel_multi_index(columns, [column.max() + 1 for column in columns])
    _, examples, example_of_row = np.unique(keys, return_index=True, return_inverse=True)
    return examples, example_of_row


def _ask(studied: StudiedPlayer, histories: Histories) -> Floats:
    rules = studied.rules
    deck = rules.deck
    rows = np.empty((histories.size, rules.cards))
    for part in slices(histories.size, _VIEWS_AT_ONCE):
        mixes = studied.mixes(_views(histories.take(part), rules))
        rows[part] = [[mix.get(card, 0.0) for card in deck] for mix in mixes]
    return rows


def _ask_in_arrays(studied: StudiedPlayer, histories: Histories) -> Floats:
    rules = studied.rules

    def view_at(row: int) -> View:
        return _views(histories.take(slice(row, row + 1)), rules)[0]

    def column(name: str) -> Ints:
        match name:
            case "mine":
                return histories.hand
            case "theirs":
                raise cannot_know("the other hand")
            case "prizes":
                return to_mask(rules.deck) - _prizes_gone(histories)
            case "history":
                unplayed = rules.cards - histories.bids.shape[1]
                return np.pad(_rounds(histories), [(0, 0), (0, unplayed), (0, 0)])
        return np.array(getattr(histories, name))  # a copy, which the policy is free to change

    return studied.mixes_of_batch(Batch(rules, histories.size, column), histories.hand, view_at)


def _prizes_gone(histories: Histories) -> Ints:
    masks: Ints = card_masks(histories.prizes[:, :-1]).sum(axis=1)
    return masks


def _rounds(histories: Histories) -> Ints:
    """By row and round: the prize, my bid and the outcome."""
    return np.stack([histories.prizes[:, :-1], histories.bids, histories.outcomes], axis=-1)


def _views(histories: Histories, rules: Rules) -> list[View]:
    return [hidden_view(rules, seen, showing) for seen, showing in listed(histories)]


def listed(histories: Histories) -> Iterator[tuple[list[list[int]], int]]:
    """Each row as its rounds and the prize showing."""
    return zip(_rounds(histories).tolist(), histories.showing.tolist(), strict=True)
