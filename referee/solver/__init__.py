"""Exact answers about rules over a box, and the advice built on them."""
