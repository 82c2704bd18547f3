import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_the_koan_in_the_manual_prints_and_draws_as_shown(koan):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (DOCS / "koans.md").read_text(encoding="utf-8"), re.DOTALL))
    Path("koan.json").write_text(blocks["json"])
    assert koan("draw", "koan.json").stdout.strip() == blocks["text"].strip()
    for name, option in {"koan.svg": "--numbers", "graph.svg": "--graph"}.items():
        koan("draw", "koan.json", option, "-o", name)
        assert Path(name).read_text() == (DOCS / name).read_text()
