"""From a camera's name to its back end. A back end's libraries are imported only in the camera's process."""

from functools import partial
from pathlib import Path

from hardware.source import Opener, Source


def opener_for(name: str | Path, mains_hz: int | None = None) -> Opener:
    """`name` is "pi", "usb", "usb:NUMBER", "usb:DEVICE", or the path of a folder, picture or video to replay."""
    if mains_hz not in (None, 50, 60):
        raise ValueError(f"the mains frequency is 50 or 60 Hz, not {mains_hz}")
    kind, _, device = str(name).partition(":")
    if name == "pi":
        return partial(_open_pi, mains_hz)
    if kind == "usb" and isinstance(name, str):
        return partial(_open_webcam, device)
    if name and Path(name).exists():
        return partial(_open_replay, Path(name).resolve())
    raise ValueError(f"{str(name)!r} is no camera: use pi, usb, usb:NUMBER, or a folder, picture or video that exists")


def _open_pi(mains_hz: int | None) -> Source:
    from hardware.pi_camera import PiCamera

    return PiCamera(mains_hz)


def _open_webcam(device: str) -> Source:
    from hardware.webcam import Webcam

    return Webcam(device)


def _open_replay(path: Path) -> Source:
    from hardware.replay import open_replay

    return open_replay(path)
