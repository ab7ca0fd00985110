import pickle

from gops_solver import InputError, NotSolved, Rules
from gops_solver.cli.wording import worded as on_the_command_line
from gops_solver.support.remedies import Command, Option, Phrase, RuleOption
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
