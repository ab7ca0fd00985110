"""The examples in the README and the docs: every Python block, and every `gops` line of a shell block."""

import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

import gops_solver as gops
from gops_solver.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?```(\w*)\n(.*?)```", re.DOTALL)


def examples(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(file, language, text) for file, language, text in blocks if file or language in ("python", "sh")]


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    if page.name == "openspiel.md":
        pytest.importorskip("pyspiel")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GOPS_CACHE", str(tmp_path / "cache"))
    names = {"__name__": "example"}
    for file, language, text in examples(page):
        if file:
            Path(file).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, names)
        else:
            for line in re.findall(r"^gops (.*)", text.replace("\\\n", " "), re.MULTILINE):
                result = CliRunner().invoke(app, shlex.split(line, comments=True), catch_exceptions=False)
                assert result.exit_code == 0, f"gops {line}\n{result.output}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "results" / "README.md"], ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{file}#{anchor}"


def test_every_page_and_public_name_is_listed():
    readme, reference = ((ROOT / name).read_text(encoding="utf-8") for name in ("README.md", "docs/api.md"))
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    assert [name for name in gops.__all__ if not re.search(f"`{name}[`(]", reference)] == []
