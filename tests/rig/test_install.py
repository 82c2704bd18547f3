"""The Pi's install script, in a folder of its own. Its PATH has no program that could change this machine."""

import configparser
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the script is for Linux")

SCRIPT = Path(__file__).parents[2] / "hardware" / "pi" / "install.sh"
HARMLESS = [
    "bash",
    "cat",
    "chmod",
    "cut",
    "dirname",
    "head",
    "install",
    "mkdir",
    "mv",
    "rm",
    "sed",
    "tail",
    "tee",
    "tr",
]
LOGGED = ["apt-cache", "apt-get", "chown", "labwc", "nmcli", "raspi-config", "systemctl", "usermod"]
ANSWERS = {
    "id": "echo 0",
    "dpkg": "echo arm64",
    "getent": '[ "$2" != nobody-here ] && echo "$2:x:1000:1000::/home/$2:/bin/bash"',
    "runuser": 'shift 3; exec "$@"',
}


class Pi:
    def __init__(self, folder, release, numpy):
        self.root, self.tools, self._log = folder / "root", folder / "tools", folder / "log"
        for name in LOGGED:
            self.fake(self.tools / name)
        for name, answer in ANSWERS.items():
            self.fake(self.tools / name, answer)
        for name in HARMLESS:
            (self.tools / name).symlink_to(shutil.which(name))
        self.fake(self.root / "usr/bin/python3", f'[[ $* != *numpy* ]] || echo "{numpy}"')
        self.fake(self.root / "opt/koan/bin/pip")
        self.fake(self.root / "opt/koan/bin/python")
        self.write("etc/os-release", f"ID=debian\nVERSION_CODENAME={release}\n")

    def fake(self, path, answer=""):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!{shutil.which("bash")}\necho "{path.name} $*" >> "{self._log}"\n{answer}\n')
        path.chmod(0o755)

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def install(self, *options):
        environment = {"PATH": os.fspath(self.tools), "KOAN_ROOT": os.fspath(self.root), "SUDO_USER": "ana"}
        return subprocess.run([SCRIPT, *options], env=environment, capture_output=True, text=True)

    def calls(self, name):
        return [line for line in self._log.read_text().splitlines() if line.startswith(f"{name} ")]

    @property
    def files(self):
        return {str(path.relative_to(self.root)): path.read_text() for path in self.root.rglob("*") if path.is_file()}


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path, "bookworm", "1.24.2")


@pytest.mark.parametrize(
    ("release", "numpy", "pins"),
    [("bookworm", "1.24.2", "numpy==1.24.2 opencv-python-headless==4.11.0.86"), ("trixie", "2.2.4", "numpy==2.2.4")],
)
def test_the_camera_library_comes_from_apt_and_keeps_its_numpy(tmp_path, release, numpy, pins):
    pi = Pi(tmp_path, release, numpy)
    assert pi.install().returncode == 0
    assert "python3-picamera2" in pi.calls("apt-get")[-1]
    assert "--system-site-packages" in pi.calls("python3")[0]
    assert pi.calls("pip")[0].endswith(pins)
    assert "User=ana\n" in pi.files["etc/systemd/system/koan.service"]


def test_a_second_run_changes_nothing_and_a_choice_can_be_taken_back(pi):
    autostart, hotspot = "home/ana/.config/labwc/autostart", "etc/NetworkManager/system-connections/koan-hotspot"
    pi.write(autostart, "my-clock &")
    pi.write("var/lib/koan/koan.sqlite3", "games")
    assert pi.install("--hotspot", "--camera", "usb", "--mains", "60", "--buttons").returncode == 0
    first = pi.files
    assert (pi.install().returncode, pi.files) == (0, first)
    assert first[autostart] == "my-clock &\n/usr/local/bin/koan-screen &\n"
    network = configparser.ConfigParser()
    network.read_string(first[f"{hotspot}.nmconnection"])
    password = network["wifi-security"]["psk"]
    assert (network["wifi"]["ssid"], len(password)) == ("Koan Referee", 10)
    assert (pi.root / f"{hotspot}.nmconnection").stat().st_mode & 0o777 == 0o600
    settings = {"KOAN_CAMERA=usb", "KOAN_MAINS=60", "KOAN_BUTTONS=yes", f"KOAN_WIFI_PASSWORD={password}"}
    assert settings <= set(first["etc/koan.env"].split())

    assert pi.install("--no-hotspot", "--no-browser").returncode == 0
    assert (pi.files[autostart], pi.files["var/lib/koan/koan.sqlite3"]) == ("my-clock &\n", "games")
    assert f"{hotspot}.nmconnection" not in pi.files


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--mains", "55"], "cannot use '--mains 55'"),
        (["--user", "nobody-here"], "no user"),
        (["--user"], "cannot use"),
    ],
)
def test_a_wrong_option_is_refused_before_anything_is_touched(pi, options, words):
    before, result = pi.files, pi.install(*options)
    assert (result.returncode, words in result.stderr, pi.files) == (1, True, before)


def test_an_install_that_would_break_picamera2_stops_short_of_the_service(pi):
    pi.fake(pi.root / "opt/koan/bin/python", "exit 1")
    assert "picamera2 cannot be loaded" in pi.install().stderr
    assert pi.calls("systemctl") == []
