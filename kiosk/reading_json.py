"""A reading as JSON."""

from dataclasses import asdict

from referee.koan_file import koan_to_dict
from vision.reading import Reading


def reading_to_dict(reading: Reading) -> dict[str, object]:
    """With a koan in it, the result is itself a koan file."""
    bricks = koan_to_dict(reading.koan)["bricks"] if reading.koan else []
    return {"status": reading.status, "bricks": bricks, "doubts": [asdict(doubt) for doubt in reading.doubts]}
