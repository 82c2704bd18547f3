"""From what the reader saw to the koan that the table means: choosing clusters, and mending."""

from math import dist
from statistics import fmean

from referee.game.mends import Add, Mend, Pieces, mended, settled
from referee.game.values import Doubt, Draft, Refused, Sighting
from referee.koan import Koan
from referee.koan_file import MAX_PIECES


def seen_clusters(sighting: Sighting) -> list[tuple[int, ...]]:
    """Each cluster in the photos, as indices of the pieces seen."""
    if sighting.koan is None:
        return []
    return [tuple(sorted(map(sighting.koan.pieces.index, cluster))) for cluster in sighting.koan.clusters()]


def first_draft(sighting: Sighting) -> Draft:
    """A photo of a real table shows other koans and spare bricks too, so that one starts with the middle cluster."""
    clusters = list(range(len(seen_clusters(sighting))))
    if sighting.source == "photo":
        clusters = sorted(clusters, key=lambda cluster: _off_centre(sighting, cluster))[:1]
    draft = Draft(sighting=sighting)
    for cluster in clusters:
        draft = with_cluster(draft, cluster, wanted=True)
    return draft


def with_cluster(draft: Draft, cluster: int, *, wanted: bool) -> Draft:
    """Adds or drops one of the clusters seen, and keeps the mends made to the others."""
    seen, clusters = draft.sighting.koan, seen_clusters(draft.sighting)
    if seen is None or cluster >= len(clusters):
        raise Refused("The photo has no such cluster.")
    if wanted == (cluster in draft.clusters):
        return draft
    pieces, members = _pieces(draft), clusters[cluster]
    if wanted:
        if len(pieces) + len(members) > MAX_PIECES:
            raise Refused(f"A koan has at most {MAX_PIECES} pieces.")
        joined = Koan.of_clusters(part for part in (pieces, [seen.pieces[i] for i in members]) if part)
        return _redrafted(draft, joined.pieces, draft.origins + members, clusters=(*draft.clusters, cluster))
    # Pieces made by hand go with the cluster that they touch.
    sources = {piece for piece, origin in zip(pieces, draft.origins, strict=True) if origin in members}
    going = {p for group in (draft.koan.clusters() if draft.koan else ()) if sources & set(group) for p in group}
    staying = [i for i, piece in enumerate(pieces) if piece not in going]
    return _redrafted(
        draft,
        settled([pieces[i] for i in staying]),
        tuple(draft.origins[i] for i in staying),
        answered=tuple(piece for piece in draft.answered if piece not in members),
        clusters=tuple(c for c in draft.clusters if c != cluster),
    )


def with_mend(draft: Draft, mend: Mend) -> Draft:
    pieces, before = mended(_pieces(draft), mend)
    origins = tuple(None if i is None else draft.origins[i] for i in before)
    edited = None if isinstance(mend, Add) else draft.origins[mend.piece]
    answered = draft.answered if edited in (None, *draft.answered) else (*draft.answered, edited)
    return _redrafted(draft, pieces, origins, answered=answered, mended=True)


def draft_of(koan: Koan) -> Draft:
    """A koan that was never photographed."""
    return Draft(koan=koan, origins=(None,) * len(koan.pieces))


def open_doubts(draft: Draft) -> list[Doubt]:
    """The doubts that no mend has answered, with `piece` now indexing the draft's koan."""
    return [
        doubt if doubt.piece is None else doubt.model_copy(update={"piece": draft.origins.index(doubt.piece)})
        for doubt in draft.sighting.doubts
        if (not draft.mended if doubt.piece is None else doubt.piece in set(draft.origins) - set(draft.answered))
    ]


def _pieces(draft: Draft) -> Pieces:
    return draft.koan.pieces if draft.koan else ()


def _redrafted(draft: Draft, pieces: Pieces, origins: tuple[int | None, ...], **changes: object) -> Draft:
    return draft.model_copy(
        update={"koan": Koan(pieces) if pieces else None, "origins": origins, "photo_only": False, **changes}
    )


def _off_centre(sighting: Sighting, cluster: int) -> float:
    """How far the cluster's nearest piece is from the middle of a photo, averaged over the photos."""
    members = seen_clusters(sighting)[cluster]

    def in_view(view: int) -> float:
        outlines = [o.points for o in sighting.outlines if o.view == view and o.piece in members and o.points]
        centres = [[fmean(axis) for axis in zip(*points, strict=True)] for points in outlines]
        return min((dist(centre, (0.5, 0.5)) for centre in centres), default=1.0)

    return fmean(map(in_view, range(max(1, len(sighting.photos)))))
