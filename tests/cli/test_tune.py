import json

from typer.testing import CliRunner

from gops_solver.analysis.tune import tuning
from gops_solver.cli.app import app


def gops(line):
    result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_a_table_is_tuned_converted_and_tuned_further(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = json.loads(gops("tune --cards 3 --against matching --against random --steps 20 --games 100 -o a.csv --json"))
    assert [grade["opponent"] for grade in done["after"]] == ["matching", "random"]
    assert "Wrote a.csv to a.lisp" in gops("export --table a.csv --cards 3 -o a.lisp")
    shown = gops("tune --cards 3 --start a.lisp --steps 100 -o b.csv")
    assert shown.count("exactly") == 2 and "no better" not in shown and "lower bound" not in shown
    assert "no better" in gops("tune --cards 3 --start b.csv --steps 1 -o c.csv")


def test_a_sampled_exploitability_is_shown_as_a_bound(tmp_path, monkeypatch):
    exploit = tuning.exploit
    monkeypatch.setattr(tuning, "exploit", lambda *given, **options: exploit(*given, exact=False, **options))
    monkeypatch.chdir(tmp_path)
    shown = gops("tune --cards 3 --steps 5 --games 100 -o a.csv")
    assert shown.count("at least") == 2 and "proves no safety" in shown
