"""Runs schemathesis on every route but the endless streams, with valid and invalid requests, in the midst of a round.

It fails on a server error, a request with no answer, or an error that is not one line for a person. Linux only.
"""

import asyncio
import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import click
import hypothesis
import schemathesis
from bots.group import Group
from bots.screen import Record
from bots.server import KoanServe
from hypothesis import strategies
from schemathesis import GenerationMode

from kiosk.storage.pin import store_pin

_PIN = "135790"
_SECONDS_TO_ANSWER = 30


def fuzz(data: Path, examples: int, seed: int, routes: str = "") -> Counter[int]:
    """Returns how often each status was answered. `routes` is a pattern for those to try."""
    statuses = Counter[int]()
    with KoanServe(data) as server, asyncio.Runner() as loop:
        schema = schemathesis.openapi.from_dict(server.get("/openapi.json").json())
        group = loop.run(Group(server.url, 1, Record()).__aenter__())
        group.is_clumsy = False
        operations = [found.ok() for found in schema.get_all_operations()]  # type: ignore[union-attr]
        # Wrong join codes earn a minute's wait, which would keep the bots from their next table.
        for operation in sorted(operations, key=lambda operation: operation.path == "/api/join"):
            if re.search(routes, operation.label) and not operation.path.endswith("/events"):
                loop.run(_set_table(group))
                _try(operation, server, data, group, statuses, examples, seed)
        loop.run(group.__aexit__())
    assert not server.tracebacks, "".join(server.output)
    return statuses


async def _set_table(group: Group) -> None:
    await group.new_game()
    await group.open_round("round")
    await group.turn()


def _try(
    operation: Any, server: KoanServe, data: Path, group: Group, statuses: Counter[int], examples: int, seed: int
) -> None:
    # The Master's phone may do the most.
    cookies = dict(group.phones[1].http.cookies)

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        deadline=None,
        database=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategies.one_of([operation.as_strategy(mode) for mode in GenerationMode]), strategies.randoms())
    def send(case: Any, rng: Any) -> None:
        # Left to chance, nearly every request would stop at the door or at a missing table.
        for name in {"table", "game", "number"} & set(case.path_parameters or ()):
            if rng.random() < 0.8:
                case.path_parameters[name] = 1
        if isinstance(case.body, dict) and "seen" in case.body and rng.random() < 0.8:
            del case.body["seen"]
        case.headers = {"x-owner-pin": _PIN}
        response = case.call(base_url=server.url, cookies=cookies, timeout=_SECONDS_TO_ANSWER)
        statuses[response.status_code] += 1
        assert response.status_code < 500, response.text
        if response.status_code >= 400:
            assert isinstance(response.json()["detail"], str), response.text
        if operation.method.lower() == "patch":
            store_pin(data, _PIN)

    store_pin(data, _PIN)
    send()


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--examples", default=100, help="The most requests for each route.")
@click.option("--seed", default=0)
@click.option("--routes", default="", help="A pattern, such as 'POST .*actions'.")
def main(examples: int, seed: int, routes: str) -> None:
    with tempfile.TemporaryDirectory() as data:
        statuses = fuzz(Path(data), examples, seed, routes)
    print(f"{statuses.total():,} requests; by status: {dict(sorted(statuses.items()))}")


if __name__ == "__main__":
    main()
