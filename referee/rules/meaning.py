"""What each word means, written once for the judge and the solver alike."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Generic

from referee.catalogue import BRICK, PLATE, Shape
from referee.rules import tree as t
from referee.rules.build import ANY, exactly, negate, times
from referee.rules.world import B, N, World


def _footprint(shape: Shape | t.Size) -> int:
    """One number for each size."""
    return shape.length * (shape.length - 1) // 2 + shape.width if shape.width else 0


_OF_SHAPE: dict[str, Callable[[Shape], int]] = {
    "length": lambda shape: shape.length,
    "width": lambda shape: shape.width,
    "studs": lambda shape: shape.width * shape.length,
    "thickness": lambda shape: shape.height,
    "size": _footprint,
}
_MADE_OF: dict[str, tuple[t.Feature, ...]] = {"shape": ("size", "thickness"), "kind": ("colour", "size", "thickness")}


def _cancelled(share: t.Quantity, whole: t.Quantity) -> tuple[t.Quantity, t.Quantity]:
    """Takes the reds from both sides of "twice the reds against all": a solver is slow to see that for itself."""
    match share:
        case t.Times(factor, t.Count(trait) | t.Total(_, trait) as part) if replace(part, trait=ANY) == whole:
            return times(factor - 1, part), replace(part, trait=negate(trait))
    return share, whole


class Meaning(Generic[B, N]):
    """Evaluates trees in a world. Only the pieces in `scope` are counted, compared or linked to."""

    def __init__(self, world: World[B, N], scope: Sequence[B] | None = None, whole: "Meaning[B, N] | None" = None):
        self.world = world
        self.scope = world.present if scope is None else scope
        self._whole = whole or self
        self._pieces = range(len(self.scope))
        self._measures: dict[str, list[N]] = whole._measures if whole else {}

    def holds(self, rule: t.Rule) -> B:
        w = self.world
        match rule:
            case t.Has(quantity, check):
                return w.passes(self.value(quantity), check)
            case t.Every(subject, trait):
                subjects = self.having(subject)
                fitting = self.having(trait, subjects)
                return w.all(self._implies(subjects[i], fitting[i]) for i in w.possible(subjects))
            case t.All(parts):
                return w.all(map(self.holds, parts))
            case t.Either(parts):
                return w.any(map(self.holds, parts))
            case t.Not(part):
                return w.no(self.holds(part))
            case t.Pairing(kind, first, second):
                a, b = self.holds(first), self.holds(second)
                if kind == "if":
                    return self._implies(a, b)
                return self._iff(a, b) if kind == "iff" else w.no(self._iff(a, b))
            case t.Compare(left, operator, right):
                left, right = _cancelled(left, right)
                right, left = _cancelled(right, left)
                return self._compare(self.value(left), operator, self.value(right))
            case t.Per(feature, check, inner):
                return self._so_many(check, ((leads, group.holds(inner)) for leads, group in self.groups(feature)))
            case t.GroupSizes(feature, same):
                sizes = [(leads, w.count(group.scope)) for leads, group in self.groups(feature)]
                pairs = combinations(sizes, 2)
                return self._so_many(
                    None, ((w.both(i, j), self._compare(m, "==" if same else "!=", n)) for (i, m), (j, n) in pairs)
                )
            case t.Commonest():
                return self._commonest(rule)
            case t.Symmetric():
                return self._symmetric(rule)
        raise TypeError(f"not a rule: {rule!r}")

    def value(self, quantity: t.Quantity) -> N:
        w = self.world
        match quantity:
            case t.Count(trait):
                return w.count(self.having(trait))
            case t.Distinct(feature, trait):
                return w.count(self._leaders(feature, self.having(trait)))
            case t.Total(measure, trait):
                return w.total(self._only(self.having(trait), self.measure(measure).__getitem__))
            case t.Extent("height"):
                return w.greatest(self._only(self.scope, self.measure("top").__getitem__))
            case t.Extent(name):
                return w.greatest(self._only(self._leaders("cluster", self.scope), partial(self._cluster_side, name)))
            case t.Constant(number):
                return w.constant(number)
            case t.Times(factor, inner):
                return w.times(factor, self.value(inner))
            case t.Sum(parts):
                return w.total(map(self.value, parts))
            case t.Gap(first, second):
                a, b = self.value(first), self.value(second)
                return w.greatest((w.excess(a, b), w.excess(b, a)))
        raise TypeError(f"not a quantity: {quantity!r}")

    def having(self, trait: t.Trait, among: Sequence[B] | None = None) -> Sequence[B]:
        """For each piece, whether it is one of `among` (the scope, unless given) and has the trait."""
        w, among = self.world, self.scope if among is None else among
        if isinstance(trait, t.All):
            for part in trait.parts:
                among = self.having(part, among)
            return among
        result = list(among)
        if candidates := w.possible(among):
            fits = self._test(trait, among)
            for i in candidates:
                result[i] = w.both(among[i], fits(i))
        return result

    def _test(self, trait: t.Trait, among: Sequence[B]) -> Callable[[int], B]:
        w = self.world
        match trait:
            case t.Colour(name):
                return lambda i: w.coloured(i, name)
            case t.Size():
                return self._passing("size", exactly(_footprint(trait)))
            case t.Measured(measure, check):
                return self._passing(measure, check)
            case t.Flag(flag):
                return self._flag(flag)
            case t.Not(part):
                inner = self.having(part, among)
                return lambda i: w.no(inner[i])
            case t.Either(parts):
                options = [self.having(part, among) for part in parts]
                return lambda i: w.any(option[i] for option in options)
            case t.Extreme(measure, greatest, rivals):
                unbeaten = t.Linked(t.Ranked(measure, ">=" if greatest else "<="), None, rivals)
                return self.having(t.All((rivals, unbeaten)), among).__getitem__
            case t.Linked(link, amount, other):
                others, related = self.having(other), self.linking(link)
                indexes = w.possible(others)
                return lambda i: self._so_many(amount, ((others[j], related(i, j)) for j in indexes if j != i))
        raise TypeError(f"not a trait: {trait!r}")

    def _flag(self, name: str) -> Callable[[int], B]:
        w = self.world
        match name:
            case "plate" | "brick":
                return self._passing("thickness", exactly(PLATE if name == "plate" else BRICK))
            case "square":
                return lambda i: w.equal(self.measure("length")[i], self.measure("width")[i])
            case "grounded":
                return lambda i: w.equal(w.level(i), w.constant(0))
        grounded, grip, studs = self._flag("grounded"), self.measure("grip"), self.measure("studs")
        return lambda i: w.both(w.no(grounded(i)), w.no(w.at_least(grip[i], studs[i])))

    def linking(self, link: t.Link) -> Callable[[int, int], B]:
        w = self.world
        match link:
            case t.Relation(name):
                return self._relation(name)
            case t.Alike(feature, same):
                alike = self._alike(feature)
                return alike if same else lambda i, j: w.no(alike(i, j))
            case t.Ranked(measure, operator):
                values = self.measure("level" if measure == "layer" else measure)
                return lambda i, j: self._compare(values[i], operator, values[j])
            case t.Not(part):
                inner = self.linking(part)
                return lambda i, j: w.no(inner(i, j))
            case t.Junction(parts):
                tests, join = [self.linking(part) for part in parts], w.all if isinstance(link, t.All) else w.any
                return lambda i, j: join(test(i, j) for test in tests)
        raise TypeError(f"not a link: {link!r}")

    def _relation(self, name: t.RelationName) -> Callable[[int, int], B]:
        w = self.world
        match name:
            case "on":
                return w.on
            case "beside":
                return w.beside
            case "touching":
                return lambda i, j: w.any((w.on(i, j), w.on(j, i), w.beside(i, j)))
            case "above":
                levels, tops = self.measure("level"), self.measure("top")
                return lambda i, j: w.at_least(levels[i], tops[j])
            case "under" | "below":
                upper = self._relation("on" if name == "under" else "above")
                return lambda i, j: upper(j, i)
        oblong = self._whole.having(t.Not(t.Flag("square")))
        along_x = [w.at_least(w.side(i, 0), w.side(i, 1)) for i in self._pieces]
        wanted = along_x if name == "parallel" else [w.no(along) for along in along_x]
        return lambda i, j: w.all((oblong[i], oblong[j], w.joined(i, j, "cluster"), self._iff(along_x[i], wanted[j])))

    def _alike(self, feature: t.Feature) -> Callable[[int, int], B]:
        w = self.world
        match feature:
            case "colour":
                return w.same_colour
            case "stack" | "cluster":
                return lambda i, j: w.joined(i, j, feature)
            case "shape" | "kind":
                return self.linking(t.All(tuple(map(t.Alike, _MADE_OF[feature]))))
        values = self.measure("level" if feature == "layer" else feature)
        return lambda i, j: w.equal(values[i], values[j])

    def measure(self, name: str) -> list[N]:
        """A number for each piece. It describes the piece in the whole koan, whatever the scope."""
        if name not in self._measures:
            self._measures[name] = self._whole._measured(name)
        return self._measures[name]

    def _measured(self, name: str) -> list[N]:
        w, pieces = self.world, self._pieces
        match name:
            case "level":
                return [w.level(i) for i in pieces]
            case "top":
                return [w.total(pair) for pair in zip(self.measure("level"), self.measure("thickness"), strict=True)]
            case "layer":
                levels, leaders = self.measure("level"), self._leaders("layer", self.scope)
                leading = w.possible(leaders)
                return [w.count(w.both(leaders[j], w.at_least(levels[i], levels[j])) for j in leading) for i in pieces]
            case "grip":
                return [w.total(w.grip(i, j) for j in pieces if j != i) for i in pieces]
            case "exposed":
                studs = self.measure("studs")
                return [w.excess(studs[i], w.total(w.grip(j, i) for j in pieces if j != i)) for i in pieces]
            case "covered":
                return list(map(w.excess, self.measure("studs"), self.measure("exposed")))
        return [w.of_shape(i, _OF_SHAPE[name]) for i in pieces]

    def groups(self, feature: t.Feature) -> Iterable[tuple[B, "Meaning[B, N]"]]:
        """Each group that shares a feature as a scope, with whether it is a group and counted for the first time."""
        leaders = self._leaders(feature, self.scope)
        for i in self.world.possible(leaders):
            yield leaders[i], Meaning(self.world, self._fellows(feature, i), self._whole)

    def _leaders(self, feature: t.Feature, among: Sequence[B]) -> list[B]:
        """The first piece of each group."""
        w, alike, leaders = self.world, self._alike(feature), list(among)
        indexes = w.possible(among)
        for place, i in enumerate(indexes):
            leaders[i] = w.both(among[i], w.no(w.any(w.both(among[j], alike(j, i)) for j in indexes[:place])))
        return leaders

    def _fellows(self, feature: t.Feature, leader: int) -> list[B]:
        """The group that a piece leads, if it leads one: no earlier piece can be in it."""
        w, alike, scope = self.world, self._alike(feature), self.scope
        later = (w.both(scope[j], alike(leader, j)) for j in self._pieces[leader + 1 :])
        return [*[w.any(())] * leader, scope[leader], *later]

    def _commonest(self, rule: t.Commonest) -> B:
        w, own = self.world, self.having(rule.value)
        strict: t.Operator = ">" if rule.most else "<"
        loose: t.Operator = ">=" if rule.most else "<="
        others = Meaning(w, self.having(t.Not(rule.value)), self._whole)
        beaten = (
            (leads, self._compare(w.count(own), loose if rule.ties else strict, w.count(group.scope)))
            for leads, group in others.groups("colour" if isinstance(rule.value, t.Colour) else "size")
        )
        return w.both(w.any(own), self._so_many(None, beaten))

    def _edges(self, leader: int, members: Sequence[B], axis: int) -> tuple[N, N]:
        w = self.world
        low, high = w.start(leader, axis), w.end(leader, axis)
        for j in w.possible(members):
            start, end = w.start(j, axis), w.end(j, axis)
            low = w.choose(w.both(members[j], w.at_least(low, start)), start, low)
            high = w.choose(w.both(members[j], w.at_least(end, high)), end, high)
        return low, high

    def _cluster_side(self, name: str, leader: int) -> N:
        w, members = self.world, self._fellows("cluster", leader)
        x, y = (
            w.span(leader, members, axis, w.excess(*reversed(self._edges(leader, members, axis)))) for axis in (0, 1)
        )
        return w.greatest((x, y)) if name == "length" else w.least((x, y))

    def _symmetric(self, rule: t.Symmetric) -> B:
        leaders = self._leaders("cluster", self.scope)
        return self._so_many(None, ((leaders[i], self._maps_to_itself(rule, i)) for i in self.world.possible(leaders)))

    def _maps_to_itself(self, rule: t.Symmetric, leader: int) -> B:
        """Flipping an axis swaps a piece's distances from the cluster's two edges along it."""
        w, members = self.world, self._fellows("cluster", leader)
        indexes = w.possible(members)
        margins = []
        for axis in (0, 1):
            low, high = self._edges(leader, members, axis)
            margins.append({i: (w.excess(w.start(i, axis), low), w.excess(high, w.end(i, axis))) for i in indexes})
        alike = self.linking(t.All((t.Alike("layer"), t.Alike("kind" if rule.colours else "shape"))))

        def image(i: int, j: int, flipped: tuple[int, ...]) -> Iterable[B]:
            yield members[j]
            if i != j:
                yield alike(i, j)
                yield w.equal(w.side(i, 0), w.side(j, 0))
            for axis in (0, 1):
                if axis in flipped:
                    yield w.equal(margins[axis][i][0], margins[axis][j][1])
                else:
                    yield w.equal(w.start(i, axis), w.start(j, axis))

        return w.any(
            self._so_many(None, ((members[i], w.any(w.all(image(i, j, flipped)) for j in indexes)) for i in indexes))
            for flipped in (((0,), (1,)) if rule.kind == "mirror" else ((0, 1),))
        )

    def _so_many(self, check: t.Check | None, cases: Iterable[tuple[B, B]]) -> B:
        """Of the cases whose first truth holds, the second holds for so many; for all of them if `check` is None."""
        w = self.world
        if check is None:
            return w.all(self._implies(counts, holds) for counts, holds in cases)
        return w.passes(w.count(w.both(counts, holds) for counts, holds in cases), check)

    def _only(self, chosen: Sequence[B], number: Callable[[int], N]) -> list[N]:
        w = self.world
        return [w.constant(0), *(w.choose(chosen[i], number(i), w.constant(0)) for i in w.possible(chosen))]

    def _passing(self, measure: str, check: t.Check) -> Callable[[int], B]:
        values = self.measure(measure)
        return lambda i: self.world.passes(values[i], check)

    def _implies(self, a: B, b: B) -> B:
        return self.world.no(self.world.both(a, self.world.no(b)))

    def _iff(self, a: B, b: B) -> B:
        return self.world.both(self._implies(a, b), self._implies(b, a))

    def _compare(self, a: N, operator: t.Operator, b: N) -> B:
        w = self.world
        match operator:
            case ">=":
                return w.at_least(a, b)
            case "<=":
                return w.at_least(b, a)
            case ">":
                return w.no(w.at_least(b, a))
            case "<":
                return w.no(w.at_least(a, b))
        return w.equal(a, b) if operator == "==" else w.no(w.equal(a, b))
