import json


def test_a_full_table_is_sized_first_and_then_plays_as_the_equilibrium(run_gops, tmp_path):
    rules, path = ("--cards", 4, "--objective", "win", "--ties", "carry"), tmp_path / "full.sqlite"
    done = run_gops("export", "--table", "full", "-o", path, *rules, "--json")
    assert "at most" in done.stderr
    assert json.loads(done.stdout)["bytes"] == path.stat().st_size

    played = json.loads(run_gops("exploit", path, *rules, "--json").stdout)
    assert played["exact"] and played["exploitability"] < 1e-7


def test_a_csv_is_bare_and_its_warning_is_printed(run_gops, tmp_path):
    done = run_gops("export", "-o", path := tmp_path / "opening.csv", "--cards", 2)
    assert "does not play as the equilibrium does" in done.stdout
    assert path.read_text() == "prize,1,2\n1,1,0\n2,0,1\n"
