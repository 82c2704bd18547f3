"""Finds the boxes on the stud lattice that explain the evidence. A box is a row (x0, y0, z0, x1, y1, z1)."""
