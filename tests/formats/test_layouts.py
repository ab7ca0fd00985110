"""Which way a per-prize table runs, and what its sums give away: the result that was meant, or a refusal."""

import io
import json
import random
from itertools import accumulate
from pathlib import Path

import pytest
from xlsxwriter import Workbook

import gops_solver as gops
from gops_solver import InputError, Rules
from gops_solver.formats.table_files import parse_prize_table, read_table

RESULTS = Path(__file__).parents[2] / "results"
THREE = Rules(3)
ROWS = {1: (1, 0, 0), 2: (0.2, 0.5, 0.3), 3: (0.125, 0, 0.875)}
DOWN = "1,1,0,0\n2,0.2,0.5,0.3\n3,0.125,0,0.875\n"
ACROSS = "1,1,0.2,0.125\n2,0,0.5,0\n3,0,0.3,0.875\n"
ODDS = {1: (4, 1, 0), 2: (2, 5, 3), 3: (1, 0, 8)}  # their sums do not say which way they run
ODDS_DOWN = "1,4,1,0\n2,2,5,3\n3,1,0,8\n"
ODDS_ACROSS = "1,4,2,1\n2,1,5,0\n3,0,3,8\n"


def read(content, suffix=".csv", rules=THREE):
    return parse_prize_table(content if isinstance(content, bytes) else content.encode(), f"table{suffix}", rules).rows


def labelled(word, body):
    return "".join(word + line for line in body.splitlines(keepends=True))


def mirrored(text):
    return text.replace("prize", "\0").replace("bid", "prize").replace("\0", "bid")


@pytest.mark.parametrize(
    "layout",
    [
        "prize,1,2,3\n{}",
        "Title\n\nprize card,1,2,3\n{}",
        "prize \\ my bid,1,2,3\n{}",
        "prize/bid,1,2,3\n{}",
        ",bid 1,bid 2,bid 3\n{}",
        "bid,1,2,3\nprize,,,\n{}",
        "Rows are prizes and columns are bids.\n\n,1,2,3\n{}",
        ",1,2,3\n{}# columns are bids\n",
    ],
)
def test_a_table_runs_the_way_that_its_headings_say(layout):
    assert read(layout.format(ODDS_DOWN)) == read(mirrored(layout).format(ODDS_ACROSS)) == ODDS
    for against_its_sums in (layout.format(ACROSS), mirrored(layout).format(DOWN)):
        with pytest.raises(InputError, match=r"add up alike and the \w+ do not. In the corner"):
            read(against_its_sums)


@pytest.mark.parametrize(
    "header", [",1,2,3", "card,1,2,3", "Prizes along the top\n,1,2,3", "bid → prize ↓,1,2,3", "Prize,Bid\n,1,2,3"]
)
def test_other_words_say_nothing_and_leave_it_to_the_sums(header):
    assert read(f"{header}\n{DOWN}") == read(f"{header}\n{ACROSS}") == ROWS
    for body in (ODDS_DOWN, "1,0,1,0\n2,0,0,1\n3,1,0,0", "1,1,3,0\n2,2,0,1\n3,1,1,3"):
        with pytest.raises(InputError, match=r"does not say.*In the corner \(row \d, column 1\), write `prize`"):
            read(f"{header}\n{body}")


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".csv", ",1,2,3\n" + labelled("Bid ", ODDS_ACROSS)),
        (".csv", ",Prize A,Prize 2,Prize 3\n" + labelled("Bid ", ODDS_ACROSS) + "Total,5,10,9\n"),
        (".csv", ",bid,1,2,3\n1,3,0,3,8\n2,2,1,5,0\n3,1,4,2,1\n"),
        (".csv", "prize,1,2,3,bid\n1,4,1,0,1\n2,2,5,3,2\n3,1,0,8,3\n"),
        (".csv", f"prize,1,2,3\n{ODDS_DOWN}\n# prize,bid\n"),
        (".md", "Rows are bids\n\n| |1|2|3|\n|-|-|-|-|\n" + labelled("|", ODDS_ACROSS.replace(",", "|"))),
        (".json", '{"Bid 1": [4, 2, 1], "Bid 2": [1, 5, 0], "Bid 3": [0, 3, 8]}'),
        (".json", '[{"prize A": 4, "prize 2": 2, "prize 3": 1}, {"1": 1, "prize 2": 5}, {"2": 3, "3": 8}]'),
        (".json", '{"weights": [[4, 1, 0], [2, 5, 3], [1, 0, 8]]}'),
    ],
)
def test_the_cards_own_headings_and_keys_count(suffix, text):
    assert read(text, suffix) == ODDS


def test_a_table_that_is_the_same_both_ways_need_not_say():
    assert read(",1,2\n1,3,1\n2,1,2", rules=Rules(2)) == {1: (3, 1), 2: (1, 2)}


def test_one_column_is_a_whole_opening_in_a_fixed_order():
    assert read("bid,3\n1,0.125\n2,0\n3,0.875", rules=Rules(3, order="descending")) == {3: ROWS[3]}


@pytest.mark.parametrize(
    "text",
    ["prize,bid\n1,2\n2,3\n3,1\n", "Mine\nBid;Prize;why\n\nA;3;\n2;A;low\n3;2;\n", ",prize,bid\n1,2,3\n2,3,1\n3,1,2"],
)
def test_one_sure_bid_for_each_prize(tmp_path, text):
    (path := tmp_path / "sure.csv").write_text(text)
    assert read_table(path, THREE).rows == {1: (0, 1, 0), 2: (0, 0, 1), 3: (1, 0, 0)}
    played, built_in = (gops.exact_match(player, "saving", THREE) for player in (path, "one-above"))
    assert played.mean_margin == built_in.mean_margin


@pytest.mark.parametrize(
    "body",
    [
        "1,1,0,0\n2,0.33,0.33,0.33\n3,0.125,0,0.875",
        "1,1,0,0\n2,0.3,0.3,0.3\n3,0.1,0,0.9",
        "1,100,0,0\n2,33,33,33\n3,12.5,0,87.5",
        "1,1,0,0\n2,0,3,1\n3,0.125,0,0.875",
        "1,2.5,1,0\n2,0.5,3,1\n3,0.125,0,0.875",
        "1,1,1,1\n2,1,1,1\n3,1,1,1",
        "1,1,2,3\n2,1,2,3\n3,1,2,3",
        "1,0.2,0.3,0.5\n2,0.1,0.2,0.7\n3,0,0,1",
    ],
)
def test_rounding_odds_and_rising_weights_are_no_slips(body):
    assert list(read(f"prize,1,2,3\n{body}").values()) == [
        tuple(map(float, row.split(",")[1:])) for row in body.split()
    ]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("prize,Prize 1,Prize 2,Prize 3\n" + DOWN, r"contradict.*'prize' \(row 1, column 1\).*'Prize 1' \(row 1, col"),
        (",Bid 1,Bid 2,Bid 3\n" + labelled("Bid ", DOWN), r"contradict.*row 1, column 2.*row 2, column 1"),
        ("Rows are bids\nprize,1,2,3\n" + DOWN, "contradict.*'Rows are bids'"),
        ("bid,1,2,3\n" + ACROSS.replace("2,0,0.5,0\n", ""), "no row for bid 2"),
        ("bid,1,2,3\n" + ACROSS + "4,1,1,1", "row 5 is for bid 4"),
        ("bid,1,2\n1,1,0\n2,0,1\n3,0,0", "no column for prize 3"),
        ("prize,1,2,3\n" + DOWN.replace("0.5", "5"), r"row 3 \(prize 2\) add up to 5.5, and those of most prizes to 1"),
        ("prize,1,2,3\n" + DOWN.replace("0.5", "0.4"), r"row 3 \(prize 2\) add up to 0.9"),
        ("bid,1,2,3\n" + ACROSS.replace("0.5", "0.05"), r"column 3 \(prize 2\) add up to 0.55"),
        (
            "prize,1,2,3\n1,1,0,0\n2,20,50,30\n3,10,0,90",
            r"row 2 \(prize 1\) add up to 1, and those of most prizes to 100",
        ),
        ("prize,1,2,3\n1,1,1,1\n2,0.2,0.7,1\n3,0.1,0.1,1", "running totals"),
        ("prize,1,2,3\n1,20,70,100\n2,20,70,100\n3,20,70,100", "running totals"),
        ("prize,1,2,3\n1,1,,\n2,5,3\n3,,,1", "row 3 ends before column 4"),
        ("prize,1,2,3\n1,1,0,0\n2,0.5,0.5,\n3,0,0,1", "row 3 ends before column 4"),
        ("prize,1,2,3,Total\n1,1,,,1\n2,5,3,8,\n3,,,1,1", "row 3 ends before column 5"),
        ("prize,1,2,3\n1,1,0,0\n2,0,0,0\n3,0,1,2", r"row 3 \(prize 2\) has no weight"),
        ("prize,1,2,3\n1\n2,,,\n3", r"row 2 \(prize 1\) has no weight"),
        ("prize,bid\n1,2\n2,4\n3,1", "row 3, column 2: '4' is not a bid"),
        ("prize,bid\n1,\n2,3\n3,1", "row 2, column 2: '' is not a bid"),
        ("prize,bid\n1,2\n3,1", "no row for prize 2"),
        ("prize,bid,weight\n1,2,0.5\n1,3,0.5\n2,1,1\n3,1,1", "'weight' .* may hold the bids' weights"),
        ("prize,bid,chance\n1,2,50%\n2,1,100%\n3,1,60%", "'chance' .* may hold the bids' weights"),
        ("prize,0,1,2,3\n1,2,5,3,0\n2,1,0,9,0\n3,0,0,0,1", "count from 0"),
        (",0,1,2\n0,1,0,0\n1,0.2,0.5,0.3\n2,0,0,1", "count from 0"),
        ('{"bid 1": {"bid 1": 1}}', "contradict"),
        ('{"bid 1": [1, 1, 1], "bid 2": [1, 1]}', "row 2 has 2 weights"),
        ("[[4, 1, 0], [2, 5, 3], [1, 0, 8]]", 'does not say.*keys like "prize 1"'),
        (
            '{"weights": [[1, 0.2, 0.125], [0, 0.5, 0], [0, 0.3, 0.875]]}',
            'by the key "weights" the rows are prizes, but',
        ),
    ],
)
def test_a_refusal_names_the_cause_where_it_stands(text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(text, ".json" if text[0] in "{[" else ".csv")


@pytest.mark.parametrize(
    "path", [*RESULTS.glob("opening-13*.csv"), RESULTS / "tuned-13.csv"], ids=lambda path: path.name
)
def test_the_published_tables_read_as_written_and_after_rounding(path):
    header, *lines = path.read_text().split()
    rows = {prize: tuple(map(float, line.split(",")[1:])) for prize, line in enumerate(lines, 1)}
    assert read_table(path, Rules()).rows == rows
    for digits in (2, 3, 4):
        rounded = {prize: tuple(round(weight, digits) for weight in row) for prize, row in rows.items()}
        lines = [",".join(map(str, [prize, *row])) for prize, row in rounded.items()]
        assert read("\n".join([header, *lines]), rules=Rules()) == rounded


# A random table in each stated layout, whole and damaged.

HEADINGS = {
    "corner": ([], "prize", "{}"),
    "split corner": ([], "prize \\ bid", "{}"),
    "title": (["Rows are prizes"], "", "{}"),
    "cards": ([], "", "bid {}"),
    "none": (["My table"], "card", "{}"),
}


def random_table(dice, whole):
    """In hundredths, with a row that falls and columns whose sums are far from alike."""
    cards = dice.randint(3, 13)
    rows = [[70, 20, 10] + [0] * (cards - 3)]
    while len(rows) < cards:
        cuts = sorted(dice.choices(range(51), k=cards - 1))
        shares = [end - start for start, end in zip([0, *cuts], [*cuts, 50], strict=True)]
        rows.append([shares[0] + 50, *shares[1:]])
    return [[share * whole / 100 for share in row] for row in rows]


def slipped(rows, dice):
    row = dice.choice(rows)
    row[0] *= dice.choice([10, 0.1])
    row[0] += 0.001 * sum(row)  # whole numbers throughout would be odds


def as_running_totals(rows, dice):
    rows[:] = [list(accumulate(row)) for row in rows]


def emptied(rows, dice):
    dice.choice(rows)[:] = [0.0] * len(rows)


def turned(rows, dice):
    rows[:] = map(list, zip(*rows, strict=True))


def grid_of(rows, heading, is_turned, dice):
    titles, corner, column = HEADINGS[heading]
    if is_turned:
        titles, corner, column = list(map(mirrored, titles)), mirrored(corner), mirrored(column)
        rows = list(zip(*rows, strict=True))
    down = dice.sample(range(len(rows)), len(rows))
    across = dice.sample(range(len(rows)), len(rows))
    body = [[row + 1, *(round(rows[row][card], 6) for card in across)] for row in down]
    return [*([title] for title in titles), [corner, *(column.format(card + 1) for card in across)], *body]


def saved(grid, suffix):
    if suffix == ".xlsx":
        with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
            sheet = book.add_worksheet()
            for at, cells in enumerate(grid):
                sheet.write_row(at, 0, cells)
        return file.getvalue()
    line = {".csv": ",".join, ".tsv": "\t".join, ".md": lambda cells: f"|{'|'.join(cells)}|"}[suffix]
    return "\n".join(line(list(map(str, cells))) for cells in grid)


def expected(rows):
    return {prize: tuple(row) for prize, row in enumerate(rows, 1)}


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".md", ".xlsx"])
@pytest.mark.parametrize("heading", HEADINGS)
@pytest.mark.parametrize("is_turned", [False, True])
def test_a_random_sheet_reads_right_and_a_damaged_one_is_refused(suffix, heading, is_turned):
    dice = random.Random(f"{suffix} {heading} {is_turned}")
    for whole in (1, 100):
        rows = random_table(dice, whole)
        rules = Rules(len(rows))
        assert read(saved(grid_of(rows, heading, is_turned, dice), suffix), suffix, rules) == expected(rows)

        for damage in (slipped, as_running_totals, emptied, turned):
            damage(damaged := list(map(list, rows)), dice)
            file = saved(grid_of(damaged, heading, is_turned, dice), suffix)
            if damage is turned and heading == "none":
                assert read(file, suffix, rules) == expected(rows)
            else:
                with pytest.raises(InputError):
                    read(file, suffix, rules)

        grid = grid_of(rows, heading, is_turned, dice)
        grid[-dice.randint(1, len(rows))].pop(dice.randint(1, len(rows)))
        try:
            assert read(saved(grid, suffix), suffix, rules) == expected(rows)  # in a workbook, the last cell was a zero
        except InputError as refusal:
            assert "ends before" in str(refusal) or suffix == ".xlsx"


@pytest.mark.parametrize("seed", range(10))
def test_random_json_reads_right_and_damaged_json_is_refused(seed):
    dice = random.Random(seed)
    rows = random_table(dice, dice.choice([1, 100]))
    rules = Rules(len(rows))
    by_bid = {bid: dict(enumerate(column, 1)) for bid, column in enumerate(zip(*rows, strict=True), 1)}
    for document in ({"weights": expected(rows)}, rows, by_bid):
        assert read(json.dumps(document), ".json", rules) == expected(rows)
    for damage in (slipped, as_running_totals, emptied, turned, lambda rows, dice: dice.choice(rows).pop()):
        damage(damaged := list(map(list, rows)), dice)
        with pytest.raises(InputError):
            read(json.dumps({"weights": damaged}), ".json", rules)


@pytest.mark.parametrize("seed", range(10))
def test_random_sure_bids_read_right_and_a_short_row_is_refused(seed):
    dice = random.Random(seed)
    rules = Rules(dice.randint(2, 13))
    bids = {prize: dice.choice(rules.deck) for prize in dice.sample(rules.deck, rules.cards)}
    grid = [["prize", "bid"], *map(list, bids.items())]
    suffix = dice.choice([".csv", ".tsv", ".md", ".xlsx"])
    assert {prize: row.index(1) + 1 for prize, row in read(saved(grid, suffix), suffix, rules).items()} == bids
    dice.choice(grid[1:]).pop()
    with pytest.raises(InputError):
        read(saved(grid, suffix), suffix, rules)
