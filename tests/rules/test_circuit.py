"""What the proofs take on trust from CryptoMiniSat."""

import math
from itertools import combinations

import pytest

from referee.solver.circuit import TRUE, Circuit, OutOfTimeError


def crowded(circuit, holes):
    """The truth that one pigeon too many each has a hole of its own, which is slow to refute."""
    pigeons = [[circuit.fresh() for _ in range(holes)] for _ in range(holes + 1)]
    shared = [circuit.both(a[hole], b[hole]) for a, b in combinations(pigeons, 2) for hole in range(holes)]
    return circuit.both(circuit.all(map(circuit.any, pigeons)), -circuit.any(shared))


def test_too_little_effort_is_no_proof_and_each_call_has_its_own_allowance():
    circuit = Circuit(math.inf)
    impossible = crowded(circuit, 7)
    assert circuit.solve([impossible], most_conflicts=1) is None
    assert False in (circuit.solve([impossible], most_conflicts=500) for _ in range(1000))


def test_an_assumption_lasts_for_one_call_and_may_be_in_no_clause():
    circuit = Circuit(math.inf)
    free = circuit.fresh()
    assert (circuit.solve([free, -free]), circuit.solve([free]), circuit.is_true(free)) == (False, True, True)
    assert (circuit.solve([-free]), circuit.is_true(free), circuit.is_true(TRUE)) == (True, False, True)


def test_a_passed_deadline_is_no_proof():
    circuit = Circuit(math.inf)
    impossible, circuit.deadline = crowded(circuit, 3), 0
    with pytest.raises(OutOfTimeError):
        circuit.solve([impossible])
