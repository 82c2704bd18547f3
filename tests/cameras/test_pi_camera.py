import ast
import importlib
import inspect
import os
import sys
from importlib import metadata

import pytest

from hardware import pi_camera
from hardware.exposure import flicker_safe
from hardware.openers import opener_for
from hardware.source import CameraError


@pytest.fixture
def fake(fakes):
    yield importlib.import_module("picamera2")
    del sys.modules["picamera2"]


def fault_of(action):
    with pytest.raises(CameraError) as caught:
        action()
    return caught.value.status


@pytest.mark.parametrize(
    ("module", "size"), [("v1", (2304, 1728)), ("v2", (1640, 1232)), ("3", (2304, 1296)), ("HQ", (2028, 1520))]
)
def test_every_module_shows_its_whole_field(fake, module, size):
    fake.rig.module = module
    assert opener_for("pi")().read().shape == (size[1], size[0], 3)
    assert fake.rig.camera.mode["crop_limits"][2:] == fake.rig.camera.sensor_resolution


def test_frames_are_fresh_and_rgb_and_their_buffers_go_back(fake):
    camera = opener_for("pi")()
    for red in range(0, 50, 5):
        fake.rig.scene_rgb = (red, 100, 200)
        assert camera.read()[0, 0].tolist() == pytest.approx((red, 100, 200), abs=1)


def test_the_tone_curve_is_taken_off(fake):
    fake.rig.module = "v2"
    camera = opener_for("pi")()
    for level in range(0, 256, 15):
        fake.rig.scene_rgb = (level, 0, 255)
        assert camera.read()[0, 0].tolist() == [pytest.approx(level, abs=1), 0, 255]


def test_a_camera_whose_tuning_is_not_found_gives_its_own_tones(fake):
    fake.rig.tuning_files, fake.rig.scene_rgb = (), (34, 99, 188)
    assert opener_for("pi")().read()[0, 0].tolist() == [20, 100, 214]


@pytest.mark.parametrize("module", ["v2", "3"])
def test_settled_light_is_locked_before_the_first_frame(fake, module):
    fake.rig.module = module
    opener_for("pi")()
    locked = fake.rig.camera.in_force
    assert locked["ExposureTime"] == 50_000
    assert locked["ExposureTime"] * locked["AnalogueGain"] == pytest.approx(fake.rig.light_us, rel=0.02)
    assert locked["ColourGains"] == pytest.approx((2, 1.5), rel=0.02)


def test_the_mains_frequency_reaches_the_exposure(fake):
    fake.rig.light_us = 22_000
    opener_for("pi", mains_hz=60)()
    assert fake.rig.camera.in_force["ExposureTime"] == 16_667


@pytest.mark.parametrize(("can_focus", "seconds", "dioptres"), [(True, 12, 4.2), (False, 1, 3.33), (True, 99, 3.33)])
def test_focus_is_locked_where_it_was_found_or_else_at_30_cm(fake, can_focus, seconds, dioptres):
    fake.rig.can_focus, fake.rig.focus_seconds = can_focus, seconds
    opener_for("pi")()
    assert fake.rig.camera.in_force["AfMode"] == 0
    assert fake.rig.camera.in_force["LensPosition"] == pytest.approx(dioptres, abs=0.01)


@pytest.mark.parametrize("ids", [[], ["/base/scb/pcie/usb@0,0-1.3:1.0-046d:0825"]])
def test_no_ribbon_camera_is_missing(fake, ids):
    fake.rig.ids = ids
    assert fault_of(opener_for("pi")).state == "missing"


def test_a_held_camera_is_busy_until_it_is_closed(fake):
    first = opener_for("pi")()
    assert fault_of(opener_for("pi")).state == "busy"
    first.close()
    assert opener_for("pi")().read().any()


@pytest.mark.parametrize("frames", [0, 12, 18])
def test_a_stall_during_set_up_is_reported_and_frees_the_camera(fake, frames):
    fake.rig.stalls_after = frames
    assert fault_of(opener_for("pi")).state == "hung"
    assert not fake.rig.held


def test_a_stall_later_is_reported_and_the_camera_still_closes(fake):
    camera = opener_for("pi")()
    fake.rig.stalls_after = 0
    assert fault_of(camera.read).state == "hung"
    camera.close()
    assert not fake.rig.held


@pytest.mark.parametrize(
    ("error", "advice"),
    [(ModuleNotFoundError("libcamera"), "python3-picamera2"), (ValueError("numpy.dtype size changed"), "numpy<2")],
)
def test_a_broken_install_says_how_to_mend_it(monkeypatch, error, advice):
    def import_module(name):
        raise error

    monkeypatch.setattr(pi_camera, "import_module", import_module)
    assert advice in fault_of(opener_for("pi")).message


@pytest.mark.parametrize(("mains_hz", "least_us"), [(50, 10_000), (60, 8_334), (None, 50_000)])
def test_exposure_is_whole_flickers_and_keeps_the_brightness(mains_hz, least_us):
    for light_us in range(2 * least_us, 1_590_000, 7_919):
        time_us, gain = flicker_safe(light_us, (2.0, 16.0), mains_hz)
        for hertz in [mains_hz] if mains_hz else [50, 60]:
            flickers = time_us * 2 * hertz / 1e6
            assert flickers == pytest.approx(round(flickers), abs=1e-3)
        assert 2 <= gain <= 16
        assert time_us * gain == pytest.approx(light_us, rel=1e-3)


def test_exposure_at_the_ends_of_its_range():
    assert flicker_safe(4_000, (2.0, 16.0), 50) == (2_000, 2.0)
    assert flicker_safe(9_000_000, (2.0, 16.0), None) == (100_000, 16.0)


@pytest.mark.parametrize(("name", "file"), [("Picamera2", "picamera2.py"), ("CompletedRequest", "request.py")])
def test_the_fake_accepts_only_what_the_real_package_does(fake, name, file):
    """Reads the real source, which cannot be imported without libcamera."""
    if not os.environ.get("CI") and not list(metadata.distributions(name="picamera2")):
        pytest.skip("needs: pip install --no-deps picamera2")
    tree = ast.parse(metadata.distribution("picamera2").locate_file(f"picamera2/{file}").read_text())
    real_class = next(node for node in tree.body if isinstance(node, ast.ClassDef) and node.name == name)
    real = {}
    for node in real_class.body:
        if isinstance(node, ast.FunctionDef) and not any(
            ast.unparse(d).endswith("setter") for d in node.decorator_list
        ):
            real[node.name] = node  # the last of a name: overloads come first

    attributes = {n.attr for n in ast.walk(real_class) if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)}
    offered = {key: value for key, value in vars(getattr(fake, name)).items() if not key.startswith("_")}
    if name == "Picamera2":
        offered["__init__"] = fake.Picamera2.__init__
    for member, value in offered.items():
        if isinstance(value, property):
            assert member in attributes or "property" in map(ast.unparse, real[member].decorator_list), member
            continue
        names = [argument.arg for argument in real[member].args.args]
        required = names[: len(names) - len(real[member].args.defaults)]
        parameters = inspect.signature(value).parameters.values()
        in_order = [p.name for p in parameters if p.kind is not p.KEYWORD_ONLY]
        assert in_order == names[: len(in_order)], member
        assert {p.name for p in parameters} <= set(names), member
        assert set(required) <= {p.name for p in parameters if p.default is p.empty}, member
