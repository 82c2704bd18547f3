"""The checks of `koan doctor`. Each says what it found and, for a fault, what to do."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from time import perf_counter
from typing import Literal, NamedTuple

from calibration.advice import LIGHT_FAULTS
from calibration.arrays import Picture
from calibration.drift import review
from calibration.mat import MARKERS_MM
from calibration.mat_finding import find_mat
from calibration.profile import Profile, ProfileError, load_profile
from hardware.panel import Panel, PanelError
from kiosk.samples import SAMPLES
from kiosk.web.network import HOTSPOT_ADDRESS, addresses_for_phones

_LEAST_FREE_MB = 200
_SLOWEST_SECONDS = 3.0


class Finding(NamedTuple):
    part: str
    state: Literal["ok", "note", "FAULT"]
    words: str


def check_profile(path: Path) -> tuple[Profile | None, Finding]:
    try:
        profile = load_profile(path)
    except ProfileError as error:
        return None, Finding("profile", "FAULT", str(error))
    if profile is None:
        return None, Finding("profile", "note", "Not calibrated. With the mat it works without; see `koan calibrate`.")
    how = "the mat" if profile.has_mat else "bricks"
    return profile, Finding("profile", "ok", f"Calibrated from {how}, with {len(profile.colours)} colours.")


def check_picture(rgb: Picture, profile: Profile | None) -> Iterator[Finding]:
    view = find_mat(rgb)
    faults = [
        Finding("light" if item.fault in LIGHT_FAULTS else "mat", "FAULT", item.words)
        for item in review(rgb, view, profile)
    ]
    if view is None:
        mat = Finding("mat", "note", "No mat is in view. Readings are surer with one: print it from `koan mat`.")
    else:
        place = f"{view.position_mm[2] / 10:.0f} cm up, looking down at {view.elevation_degrees:.0f}°"
        mat = Finding("mat", "ok", f"{len(view.markers)} of {len(MARKERS_MM)} markers show. The camera is {place}.")
    for otherwise in (Finding("light", "ok", "Bright enough, and not burnt out."), mat):
        yield from [fault for fault in faults if fault.part == otherwise.part] or [otherwise]


def check_disk(data: Path) -> Finding:
    folder = next(folder for folder in (data, *data.absolute().parents) if os.path.exists(folder))  # noqa: PTH110
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        advice = "Run this as the kiosk's user. If the card has turned read-only, copy it to a new one."
        return Finding("disk", "FAULT", f"{folder} cannot be written. {advice}")
    free_mb = shutil.disk_usage(folder).free // 10**6
    if free_mb < _LEAST_FREE_MB:
        return Finding("disk", "FAULT", f"Only {free_mb} MB are free. Lower the photos' budget in Settings.")
    return Finding("disk", "ok", f"{free_mb:,} MB are free for {data}.")


def check_pins() -> Finding:
    try:
        with closing(Panel(lambda button: None)) as panel:
            held = panel.held()
    except PanelError as error:
        return Finding("GPIO", "FAULT", str(error))
    if held:
        advice = "Wire a button to ground through its normally open contact."
        return Finding("GPIO", "FAULT", f"Reads as held down: {', '.join(held)}. {advice}")
    return Finding("GPIO", "ok", "The pins are free, and no button is stuck.")


def check_network(wants_hotspot: bool) -> Finding:
    addresses = addresses_for_phones("0.0.0.0")
    if wants_hotspot and HOTSPOT_ADDRESS not in addresses:
        advice = "Set the Wi-Fi country in raspi-config, and restart."
        return Finding("network", "FAULT", f"The hotspot is not up. {advice}")
    if not addresses or addresses[0].startswith("169.254."):
        return Finding("network", "FAULT", "On no network, so phones cannot join. Connect it, or use the hotspot.")
    return Finding("network", "ok", f"Phones are sent to {addresses[0]}.")


def check_reader() -> Finding:
    try:
        from vision.photo import load_photo
        from vision.reader import Reader

        reader, photo = Reader(), load_photo(SAMPLES / "red-on-blue.jpg")
        started = perf_counter()
        koan = reader.read([photo]).koan
        seconds = perf_counter() - started
    except Exception as error:  # a broken install raises anything
        return Finding("reader", "FAULT", f"It failed ({error!r}). Install Koan Referee again.")
    if koan is None or {piece.colour for piece in koan.pieces} != {"red", "blue"}:
        return Finding("reader", "FAULT", "It misread its sample picture. Install Koan Referee again.")
    if seconds > _SLOWEST_SECONDS:
        advice = "Close other programs, and check the power supply and the cooling."
        return Finding("reader", "FAULT", f"A sample took {seconds:.1f} s to read. {advice}")
    return Finding("reader", "ok", f"A sample took {seconds * 1000:.0f} ms to read.")
