"""A reading as JSON."""

from dataclasses import asdict

from referee.graph import graph_of, graph_to_dict
from referee.koan_file import koan_to_dict
from vision.reading import Reading


def reading_to_dict(reading: Reading) -> dict[str, object]:
    """With a koan in it, the result is itself a koan file."""
    koan = reading.koan
    return {
        "status": reading.status,
        "bricks": koan_to_dict(koan)["bricks"] if koan else [],
        "doubts": [asdict(doubt) for doubt in reading.doubts],
        "graph": koan and graph_to_dict(graph_of(koan)),
    }
