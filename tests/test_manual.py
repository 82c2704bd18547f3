"""The examples and links in the README and the docs."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from kiosk.cli import SUMMARIES, main

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = {page: page.read_text(encoding="utf-8") for page in (*ROOT.glob("*.md"), *sorted(DOCS.glob("*.md")))}


def blocks(language, pages=PAGES):
    return [block for page in pages for block in re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)]


COMMANDS = re.findall(r"^(?:\.venv/bin/)?koan (?!serve|backup|restore)(.+)", "".join(blocks("sh")), re.MULTILINE)
DIALOGUES = re.findall(r"^\$ koan (.+)\n([^$]*)", "".join(blocks("console")), re.MULTILINE)


@pytest.fixture(autouse=True)
def _in_a_clone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sample_images").symlink_to(ROOT / "sample_images")


def koan(line):
    return CliRunner().invoke(main, shlex.split(line, comments=True), catch_exceptions=False)


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_works(line):
    result = koan(line)
    assert (result.exit_code, bool(result.output)) == (0, True)


@pytest.mark.parametrize(("line", "printed"), DIALOGUES)
def test_a_command_prints_what_is_shown(line, printed):
    assert koan(line).output.strip() == printed.strip()


@pytest.mark.parametrize("program", blocks("python"), ids=lambda program: program.split()[1])
def test_a_program_runs(program, capsys):
    exec(program, {})
    assert capsys.readouterr().out


def test_the_box_file_is_accepted():
    Path("box.toml").write_text(*blocks("toml"))
    assert koan("check 'has a light grey piece' --box box.toml").exit_code == 0


def test_the_koan_file_prints_and_draws_as_shown():
    (file,), (printed,) = (blocks(language, [DOCS / "koans.md"]) for language in ("json", "text"))
    Path("koan.json").write_text(file)
    assert koan("draw koan.json").stdout.strip() == printed.strip()
    for name, option in {"koan.svg": "--numbers", "graph.svg": "--graph"}.items():
        koan(f"draw koan.json {option} -o {name}")
        assert Path(name).read_text() == (DOCS / name).read_text()


def test_the_example_rules_are_understood():
    table = PAGES[DOCS / "rules.md"].partition("## What a rule can say")[2].split("\n\n")[1]
    rules = re.findall("`(.+?)`", table)
    assert len(rules) > 30
    assert [
        rule for rule in rules if not re.search('"status": "(ok|ambig)', koan(f'rule "{rule}" --json').stdout)
    ] == []


def test_every_command_is_listed():
    assert [name for name in SUMMARIES if f"| `koan {name}" not in PAGES[DOCS / "commands.md"]] == []


def test_every_link_leads_somewhere():
    def leads_somewhere(page, path, anchor):
        target = (page.parent / path).resolve() if path else page
        headings = re.findall("^#+ (.+)", PAGES.get(target, ""), re.MULTILINE)
        anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
        return target.exists() and anchor in ("", *anchors)

    links = [(page, *link) for page in PAGES for link in re.findall(r"\]\((?!http)([^#)]*)#?(.*?)\)", PAGES[page])]
    assert len(links) > 30
    assert [link for link in links if not leads_somewhere(*link)] == []
