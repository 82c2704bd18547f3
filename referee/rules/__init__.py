"""Rules in plain English: parse one, read it back, judge a koan by it, and say why."""

from referee.rules.completing import complete
from referee.rules.explaining import Explanation, explain
from referee.rules.judging import judge
from referee.rules.parsing import MAX_CHARACTERS, Parsed, Reading, RuleError, parse, rule_from
from referee.rules.reading_back import read_back
from referee.rules.storing import rule_from_json, rule_to_json
from referee.rules.topics import hints
from referee.rules.tree import Rule

__all__ = [
    "MAX_CHARACTERS", "Explanation", "Parsed", "Reading", "Rule", "RuleError", "complete", "explain", "hints", "judge",
    "parse", "read_back", "rule_from", "rule_from_json", "rule_to_json",
]  # fmt: skip
