"""The meanings of phrases smaller than a clause, as the grammar passes them around."""

from typing import Literal, NamedTuple

from referee.rules import build as b
from referee.rules.tree import Check, Link, Operator, Trait

Determiner = Literal["some", "every", "no", "the", "any", "only", "plural", "mass", "count", "share"]


class Amount(NamedTuple):
    check: Check
    # "bare" is a number alone, which may mean exactly or at least; "only" is "only two", which may mean at most.
    hedge: Literal["", "bare", "only"] = ""
    # "More than 2 bricks high" is at least 7 plates, not at least 3 bricks, so the wording must outlive the check.
    strict: bool = False
    denied: bool = False

    def readings(self) -> list[Check]:
        if self.hedge == "bare" and self.check != b.NONE:
            return [self.check, b.at_least(self.check.numbers[0])]
        return [self.check]


class Share(NamedTuple):
    operator: Operator
    numerator: int
    denominator: int


class Noun(NamedTuple):
    trait: Trait = b.ANY
    plural: bool = False
    # In "a piece of the same colour" or "two touching pieces": how it stands to a piece that the context supplies.
    link: Link | None = None
    other: bool = False
    # In "red and blue pieces": the members, of which `trait` is the union.
    members: tuple[Trait, ...] = ()
    # "Top piece" and "biggest piece" pick out pieces without the help of "the".
    ranked: bool = False
    # It ends in a phrase such as "on the table", which a following phrase would rather join.
    trailing: bool = False

    def narrowed(self, trait: Trait) -> "Noun":
        members = tuple(b.all_of(member, trait) for member in self.members)
        return self._replace(trait=b.all_of(self.trait, trait), members=members)

    def linked(self, link: Link) -> "Noun":
        return self._replace(link=link if self.link is None else b.all_of(self.link, link))


class Phrase(NamedTuple):
    """A noun with its determiner."""

    determiner: Determiner
    noun: Noun = Noun()
    amount: Amount = Amount(b.SOME)
    share: Share = Share(">", 1, 2)


class Joined(NamedTuple):
    kind: Literal["and", "or", "nor"]
    parts: tuple[Phrase, ...]


NounPhrase = Phrase | Joined


class Said(NamedTuple):
    """What is said of a subject: a trait of each piece, and maybe a link between them ("touch each other")."""

    trait: Trait = b.ANY
    mutual: Link | None = None
    # "never" also covers "must not" and "cannot", which speak of every piece where "not" may speak of one.
    denial: Literal["", "not", "never"] = ""
    has_verb: bool = False
    always: bool = False
    # Its readings when said of every piece, if they differ: "smaller than the one under it" then needs no such piece.
    of_every: tuple[Trait, ...] = ()

    def of_one(self) -> Trait:
        """The trait that a piece needs for this to be said of it alone: "is touching" is "touches something"."""
        trait = self.trait if self.mutual is None else b.all_of(self.trait, b.linked(self.mutual))
        return b.negate(trait) if self.denial else trait
