"""From typed English to rule trees: words, a chart parser, and the grammar that it runs."""
