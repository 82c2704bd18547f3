"""A rule as plain JSON values, so that a stored game does not depend on the grammar."""

from dataclasses import fields

from referee.rules import tree

_NODES = {name: kind for name, kind in vars(tree).items() if isinstance(kind, type) and issubclass(kind, tree.Node)}


def rule_to_json(rule: tree.Node) -> dict[str, object]:
    return {"node": type(rule).__name__} | {field.name: _plain(getattr(rule, field.name)) for field in fields(rule)}


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return rule_to_json(value) if isinstance(value, tree.Node) else value


def rule_from_json(data: object) -> tree.Rule:
    """The rule that `rule_to_json` wrote."""
    try:
        rule = _rebuilt(data)
    except (KeyError, TypeError) as error:
        raise ValueError(f"not a stored rule: {error}") from None
    if not isinstance(rule, tree.Rule):
        raise ValueError("not a stored rule")
    return rule


def _rebuilt(value: object) -> object:
    if isinstance(value, list):
        return tuple(map(_rebuilt, value))
    if isinstance(value, dict):
        return _NODES[value["node"]](**{key: _rebuilt(part) for key, part in value.items() if key != "node"})
    return value
