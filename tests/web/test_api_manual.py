import re
import shlex
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "api.md"


def test_the_requests_in_the_manual_start_a_round(cafe):
    for line in re.findall("^curl localhost:8000(.+)", PAGE.read_text("utf-8").replace("\\\n", ""), re.MULTILINE):
        path, *words = shlex.split(line)
        options = dict(zip(words[::2], words[1::2], strict=True))
        headers = [options["-H"].split(": ")] if "-H" in options else []
        method = "POST" if "-d" in options else "GET"
        cafe.kiosk.http.request(method, path, headers=headers, content=options.get("-d")).raise_for_status()
    assert cafe.kiosk.table["round"]["mode"] == "house"
