"""The owner's side of the rig: `koan doctor`, `koan calibrate`, the guided page, notices and the hotspot."""

import socket
import sys
import time
from collections import namedtuple
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from PIL import Image
from tabletop_photos import Shot, develop

from calibration.profile import load_profile
from hardware.camera import Frame, Status
from kiosk.cli import calibrate, main
from kiosk.rig import checks
from kiosk.rig.lookout import Lookout
from kiosk.rig.state import Hotspot, Rig
from kiosk.rig.upkeep import Upkeep
from kiosk.web import invitations
from vision.reading import Reading

from ..web.cafe import FakeReader, serving
from ..web.conftest import browser, tabs  # noqa: F401
from .acting import ALBEDOS, TowerReader, tower

SHOT = Shot(size=(960, 600), distance=320, focal=0.8)


def stage(*colours, **camera):
    return develop(SHOT.blocks(SHOT.table(), [(ALBEDOS[colour], -2, -1, 0, 4, 2, 3) for colour in colours]), **camera)


class StillCamera:
    status = Status("live", "The camera is on.")

    def __init__(self, rgb):
        self.rgb, self.relocks = rgb, 0

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        pass

    def capture(self, timeout=0):
        return Frame(self.rgb, 1, time.monotonic())

    latest = first_frame = capture

    def relock(self):
        self.relocks += 1


@pytest.fixture
def doctor(tmp_path, monkeypatch):
    """By default it asks a port that the test holds, and on which nothing listens."""
    reader = FakeReader()
    reader.will_see(tower("blue", "red"))
    monkeypatch.setitem(sys.modules, "vision.reader", SimpleNamespace(Reader=lambda: reader))
    monkeypatch.setattr(checks, "_SLOWEST_SECONDS", 1e9)
    monkeypatch.setattr(checks, "addresses_for_phones", lambda host: ["192.0.2.7"])
    with socket.socket() as idle:
        idle.bind(("127.0.0.1", 0))

        def run(*options, port=None):
            arguments = ["doctor", "--data", str(tmp_path), "--port", str(port or idle.getsockname()[1]), *options]
            result = CliRunner().invoke(main, arguments, catch_exceptions=False)
            rows = [line.split(maxsplit=2) for line in result.stdout.splitlines()]
            return result.exit_code, {part: f"{state} {words}" for part, state, words in rows}

        run.reader = reader
        yield run


def test_the_doctor_passes_a_sound_rig(doctor, tmp_path):
    Image.fromarray(stage()).save(tmp_path / "stage.png")
    status, found = doctor("--camera", str(tmp_path / "stage.png"))
    assert (status, {part for part, line in found.items() if line.startswith("ok")}) == (
        0,
        {"camera", "light", "mat", "disk", "network", "reader"},
    )
    assert "20 of 20 markers show" in found["mat"]


def test_the_doctor_says_what_to_do_about_each_fault(doctor, tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "addresses_for_phones", lambda host: [])
    monkeypatch.setattr(checks.shutil, "disk_usage", lambda folder: namedtuple("Usage", "free")(5_000_000))
    doctor.reader.reading = Reading("none")
    status, found = doctor("--camera", str(tmp_path))
    advice = {"camera": "no JPEG", "disk": "Lower the photos' budget", "network": "hotspot", "reader": "Install"}
    assert status == 1
    assert all(found[part].startswith("FAULT") and words in found[part] for part, words in advice.items())


def test_the_doctor_asks_a_running_server_for_its_picture(doctor, tmp_path):
    (tmp_path / "profile.json").write_text("{")
    with serving(tmp_path, camera=StillCamera(stage(light=(0.06,) * 3))) as cafe:
        status, found = doctor(port=int(cafe.url.rpartition(":")[2]))
    assert (status, found["server"][:2], found["light"]) == (
        1,
        "ok",
        "FAULT It is too dark. Add a lamp above the stage.",
    )
    assert "Calibrate again" in found["profile"]


def test_lasting_darkness_is_reported_and_the_exposure_is_found_again_but_not_over_and_over():
    rig, camera, dark = Rig(), StillCamera(None), stage(light=(0.06,) * 3)
    upkeep, seen = Upkeep(rig, camera), []
    for seconds, rgb in enumerate([dark, dark, dark, stage()]):
        assert upkeep.survey(rgb, 10.0 * seconds).shape == (8, 2)
        seen.append((rig.notice[:14], camera.relocks))
    assert seen == [("", 0), ("It is too dark", 1), ("It is too dark", 1), ("", 1)]


def test_koan_calibrate_walks_through_the_steps_and_keeps_what_it_has_if_cut_short(tmp_path, monkeypatch):
    camera, pictures = StillCamera(stage()), iter([stage(), stage("red"), stage(), stage("red")])

    def read_next(rgb):
        return next(pictures)

    monkeypatch.setattr(calibrate, "chosen_camera", lambda *_: camera)
    monkeypatch.setattr(calibrate, "_reader", TowerReader)
    monkeypatch.setattr(calibrate.Guide, "straightened", lambda self, rgb: read_next(rgb))
    result = CliRunner().invoke(main, ["calibrate", "--camera", "pi", "--data", str(tmp_path)], input="f\n\ns\n\n\n\n")
    assert all(words in result.output for words in ("The picture is good", "still a brick", "5 of 9: This box's blue"))
    assert (result.exit_code, camera.relocks) == (1, 1)
    assert list(load_profile(tmp_path / "profile.json").colours) == ["red"]


def test_the_guided_page_calibrates_and_no_brick_is_taken_for_a_koan(tmp_path, tabs):  # noqa: F811
    camera, path = StillCamera(stage(light=(0.06,) * 3)), tmp_path / "profile.json"

    def watch(venue):
        venue.duties.append(Lookout(venue, camera).run)

    with serving(tmp_path, camera=camera, rig=Rig(path), equip=watch) as cafe:
        assert cafe.browser().post("/api/owner/calibration").status_code == 401
        towers = TowerReader()
        cafe.reader.study, cafe.reader.conclude = towers.study, towers.conclude
        cafe.kiosk.do("set_box", colours=["red"], shapes=[[2, 4, 3], [2, 6, 3], [2, 3, 3]])
        cafe.kiosk.do("start", mode="judge").say("set_rule", "every brick is at least 4 long").until("build")
        tab = tabs.kiosk(cafe)
        tab.page.goto(f"{cafe.url}/owner")
        tab.type(cafe.venue.settings.pin).tap("Unlock", "Calibrate").sees("Aim the camera", "too dark")
        camera.rgb = stage()
        tab.sees("The picture is good").tap("Measure").sees("The lens").tap("Skip").sees("The empty stage")
        tab.tap("Measure").sees("This box's red").tap("Measure").sees("sees 0 bricks")
        camera.rgb = stage("red")
        tab.tap("Measure").sees("Calibrated")
        assert (cafe.kiosk.round["koans"], load_profile(path)) == ([], cafe.venue.rig.profile)
        tab.tap("Done").sees("Colours measured: red").tap("Forget the calibration", "Forget it").sees("Not calibrated")
        assert not path.exists()


def test_the_hotspot_has_its_own_qr_code_while_it_is_up(tmp_path, monkeypatch):
    with serving(tmp_path, rig=Rig(hotspot=Hotspot("Koan; Referee", "abcdefghij"))) as cafe:
        assert cafe.kiosk.get("invitation").json()["wifi"] is None
        monkeypatch.setattr(invitations, "addresses_for_phones", lambda host: ["10.42.0.1"])
        monkeypatch.setattr(invitations, "_qr", str)
        assert cafe.kiosk.get("invitation").json()["wifi"]["qr"] == r"WIFI:T:WPA;S:Koan\; Referee;P:abcdefghij;;"
