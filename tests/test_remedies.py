import pickle
import re
import shlex
from types import SimpleNamespace

import pytest

import gops_solver as gops
from gops_solver import InputError, NotSolved, Rules
from gops_solver.cli.output import worded as on_the_command_line
from gops_solver.frontend import Command, Option, Phrase
from gops_solver.support.remedies import RuleOption
from gops_solver.web.wording import worded as on_the_page


def test_each_front_end_words_a_remedy_that_has_been_through_a_worker():
    remedy = Phrase("Run {}, or use {}.", Command("solve", Rules(9, "win"), keep=5), RuleOption("cards", 4))
    error = pickle.loads(pickle.dumps(NotSolved("No table for {x}.", remedy).within("Line {1}: ")))
    cause = "Line {1}: No table for {x}."
    assert (type(error), error.cause) == (NotSolved, cause)
    assert str(error) == f"{cause} Run `solve(Rules(cards=9, objective='win'), keep=5)`, or use `Rules(cards=4)`."
    assert on_the_command_line(error) == (
        f"{cause} Run `gops solve --cards 9 --objective win --keep 5`, or use --cards 4."
    )
    assert on_the_page(error) == f"{cause} Run `gops solve --cards 9 --objective win --keep 5`, or use 4 cards."


def test_the_page_names_no_flag_outside_a_command():
    remedy = Phrase("Use another {}, or change {}.", Option("cache"), RuleOption("ties"))
    assert on_the_page(remedy) == "Use another cache folder, or change the tie rule."


def test_a_front_end_can_have_its_own_sentence():
    remedy = Phrase("Leave {} out.", Option("exact"), python="Call `match`.", page="Sample it.")
    error = pickle.loads(pickle.dumps(InputError("Too large.", remedy)))
    assert str(error) == "Too large. Call `match`."
    assert on_the_command_line(error) == "Too large. Leave --exact out."
    assert on_the_page(error) == "Too large. Sample it."


def test_a_remedy_works_when_pasted_with_the_cache_that_was_given(run_gops, tmp_path):
    cache = tmp_path / "it's my $cache"
    refusal = run_gops("verify", "--cards", 3, "--ties", "carry", "--cache", cache, code=2).stderr
    _, *pasted = shlex.split(re.search("`(gops .*)`", refusal)[1])
    run_gops(*pasted)
    assert [table.name for table in gops.list_tables(cache)] == ["points-3-carry"]


@pytest.mark.parametrize(
    ("free_gb", "remedy"),
    [
        (100, r"`gops solve --objective win --ties carry` \(about .* 6\d.\d GB of disk; with --keep 10, 3\d.\d GB"),
        (50, r"`gops solve --objective win --ties carry --keep 10` \(about .* 3\d.\d GB of disk at the peak"),
        (20, r"^[^`]*on a larger machine \(it needs 6\d.\d GB of disk[^`]*$"),
    ],
)
def test_a_large_solve_is_named_with_its_cost_and_only_if_it_fits(free_gb, remedy, tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda folder: SimpleNamespace(free=free_gb * 10**9))
    with pytest.raises(NotSolved) as refusal:
        gops.Tablebase(Rules(13, "win", "carry"), tmp_path).require(max_seconds=0)
    assert re.search(remedy, on_the_command_line(refusal.value))
