"""Where the sample pictures are."""

from pathlib import Path

# A wheel carries them inside this package; a checkout keeps them at its top, where people look first.
_INSTALLED = Path(__file__).parent / "sample_images"
SAMPLES = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parent.parent / "sample_images"
