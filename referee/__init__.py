"""The game without pictures: koans, rules, the solver and the round."""
