"""Pictures of koans and readings. Each is laid out once, as a `Picture`, and written as SVG or as pixels."""
