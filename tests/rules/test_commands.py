import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from kiosk.cli import main
from referee.koan_file import koan_from_dict
from referee.rules import judge, rule_from


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def answer(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


@pytest.mark.parametrize(
    ("text", "status", "readings"),
    [("has red", "ok", 1), ("two reds", "ambiguous", 2), ("Bob built it", "outside", 0), ("shiny red", "unknown", 0)],
)
def test_rule_reports_its_status(text, status, readings):
    result = run("rule", text, "--json")
    line = json.loads(result.stdout)
    assert (line["status"], len(line["readings"]), result.exit_code) == (status, readings, int(status != "ok"))


def test_rule_points_at_the_words_that_it_does_not_know():
    assert run("rule", "a", "shiny", "red").stdout.splitlines()[1:3] == ["  a shiny red", "    ^^^^^"]


def test_reading_a_rule_loads_neither_the_solver_nor_numpy():
    code = "import sys, kiosk.cli.rule as r; r.parse('has red'); print({'numpy', 'pycryptosat'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_compare_proves_refutes_and_draws(tmp_path):
    assert answer("compare", "no yellow or green pieces", "only red and blue", "--box", "starter")["same"] is True
    line = answer("compare", "red on blue", "red above blue", "-o", tmp_path / "koan.svg")
    koan = koan_from_dict(line["koan"])
    assert (line["same"], line["bound"], line["verdict"], len(koan.pieces)) == (False, 2, "black", 3)
    assert judge(rule_from("red above blue"), koan)
    assert (tmp_path / "koan.svg").read_text().startswith("<svg")


def test_compare_states_its_bound():
    assert "up to 16 pieces" in run("compare", "no red", "nothing is red", "--further").stdout
    hurried = ("compare", "at least 2 layers", "some piece is on another", "--seconds", "1e-9")
    assert ("Undecided" in run(*hurried).stdout, answer(*hurried)["same"]) == (True, None)


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        (("compare", "has red", "two reds"), "the guess cannot be used. Which do you mean?"),
        (("compare", "red", "blue", "--box", "nowhere"), "no such box file"),
        (("check", "has orange"), "never true"),
    ],
)
def test_what_cannot_be_used_is_an_error(arguments, fault):
    assert fault in answer(*arguments)["error"]
    assert run(*arguments).exit_code == 1


def test_check_rates_a_rule_and_opens_it():
    line = answer("check", "has red", "--seed", 1)
    verdicts = [judge(rule_from("has red"), koan_from_dict(line[stone])) for stone in ("white", "black")]
    assert (line["difficulty"], verdicts) == ("easy", [True, False])


def test_deck_lists_one_difficulty():
    lines = run("deck", "--box", "duplo", "--difficulty", "hard").stdout.splitlines()
    assert {line.split()[0] for line in lines} == {"hard"}
