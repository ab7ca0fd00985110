"""Adding games to a file, and the text of users' files."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from gops_solver import GameFile, InputError, Record, RecordFile, Rules, read_records, record_line, write_records
from gops_solver.support.inputs import decode_text

OLDER = '{"format": "gops-record", "version": 1, "venue": "Café", "rules": {"cards": 1}, "players": ["a", "b"], '
OLDER += '"prizes": ["A"], "bids": [[1], [1]]}'


def game(rounds, name="me"):
    cards = tuple(range(1, rounds + 1))
    return Record(Rules(3), (name, "you"), cards, (cards, cards))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_game_adds_one_line_and_changes_no_other_byte(tmp_path, encoding, line_end):
    before = f"# Zoë’s games{line_end}{line_end}{OLDER}"  # noqa: RUF001
    (path := tmp_path / "games.jsonl").write_bytes(before.encode(encoding))
    file = RecordFile(path)
    for rounds in (1, 2, 3):
        file.save(game(rounds))
    assert path.read_bytes() == (before + line_end + record_line(game(3)).replace("\n", line_end)).encode(encoding)
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_may_hold_only_notes_so_far(tmp_path):
    (path := tmp_path / "games.jsonl").write_text("# New season")
    RecordFile(path).save(game(1))
    assert path.read_text() == "# New season\n" + record_line(game(1))


@pytest.mark.parametrize("write", [RecordFile, lambda path: write_records(path, [game(1)])])
@pytest.mark.parametrize(
    "data",
    [
        b"# A bot\ndef bot(view):\n    return view.mine[0]\n",
        b"prize,bid1,bid2\n1,1,1\n",
        b'{"version": 1}',
        b"[1, 2]",
        b"PK\3\4\0\x81",
        f"{OLDER}\nA note that is no comment\n".encode(),
        record_line(game(3))[:-9].encode(),
    ],
)
def test_a_file_of_anything_else_is_refused_and_untouched(tmp_path, write, data):
    (path := tmp_path / "games.jsonl").write_bytes(data)
    with pytest.raises(InputError, match="left as it is"):
        write(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [data]


def test_a_run_that_is_interrupted_keeps_its_games(tmp_path):
    with pytest.raises(KeyboardInterrupt), RecordFile(tmp_path / "games.jsonl") as file:
        file.add(game(3))
        raise KeyboardInterrupt
    assert read_records(tmp_path / "games.jsonl") == [game(3)]


def test_a_full_disk_leaves_no_half_line(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError("No space left on device")

    (path := tmp_path / "games.jsonl").write_text(OLDER, encoding="utf-8")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        RecordFile(path).save(game(1))
    assert path.read_text(encoding="utf-8") == OLDER


def test_two_runs_keep_both_games_even_while_they_are_alike(tmp_path):
    one, other = RecordFile(path := tmp_path / "games.jsonl"), RecordFile(path)
    for file, rounds in ((one, 1), (other, 1), (one, 2), (one, 3), (other, 2)):
        file.save(game(rounds))
    assert sorted(len(record.prizes) for record in read_records(path)) == [2, 3]


def test_runs_that_save_at_the_same_moment_lose_nothing(tmp_path):
    def play(name):
        file = RecordFile(tmp_path / "games.jsonl")
        for _ in range(3):
            file.start_game()
            for rounds in (1, 2, 3):
                file.save(game(rounds, name))
            with RecordFile(file.path) as match:
                for _ in range(50):
                    match.add(game(3, name))

    with ThreadPoolExecutor(4) as runs:
        list(runs.map(play, "abcd"))
    saved = sorted(read_records(tmp_path / "games.jsonl"), key=lambda record: record.players)
    assert saved == [game(3, name) for name in "abcd" for _ in range(153)]


@pytest.mark.parametrize("after", ["", "\n", "\n\n# note\n" + OLDER, f"\n{OLDER}\n{OLDER}\n"])
def test_a_line_cut_off_anywhere_is_the_one_named(after):
    for cut in range(1, len(OLDER)):
        with pytest.raises(InputError, match="line 2: not a game record"):
            GameFile(f"{OLDER}\n{OLDER[:cut]}{after}".encode()).records()


def test_a_fault_in_an_indented_record_is_named_on_its_own_line():
    with pytest.raises(InputError, match="at line 3"):
        GameFile(b'{\n "rules": {"cards": 1},\n "version": one\n}').records()


@pytest.mark.parametrize(
    "text", ["Иван\nprize,1\n1,1\n", "# €5\nbot = 1\n", "prize,1,2\n1,½,½\n2,¼,¾\n", "ÉÈÀ\n,1\n1,1\n"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_short_text_that_is_no_prose_keeps_its_letters(text, encoding):
    data = text.encode(encoding, "replace")
    assert decode_text(data, "it") == data.decode(encoding)
