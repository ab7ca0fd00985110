"""Asking any player about single views, through the public names."""

import pytest

import gops_solver as gops


def mixes_of(player, views):
    views = list(views)
    with gops.start_players([player], views[0].rules, seats=len(views[0].scores)) as [started]:
        return [started.mix(view) for view in views]


def mix_of(player, view):
    return mixes_of(player, [view])[0]


def named(name, bot=lambda view: view.mine[-1]):
    def copy(view):
        return bot(view)

    copy.__name__ = name
    return copy


def views_of_games(rules, games=20, seats=2):
    """What the first seat sees in some random games, in order."""
    views = []

    def watcher(view):
        views.append(view)
        return dict.fromkeys(view.mine, 1)

    third = "random" if seats == 3 else None
    gops.match(watcher, "random", rules, third=third, games=games, seed=1, luck=False)
    return views


def play_alike(one, other, rules, seats=2):
    views = views_of_games(rules, seats=seats)
    return mixes_of(one, views) == [pytest.approx(mix) for mix in mixes_of(other, views)]
