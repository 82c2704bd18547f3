"""What is loaded, and what is installed."""

import re
import subprocess
import sys
from importlib import metadata

import pytest
from packaging.requirements import Requirement

from kiosk.cli import SUMMARIES
from kiosk.samples import SAMPLES

HEAVY = {"numpy", "cv2", "PIL", "numba", "fastapi", "pydantic", "tqdm"}


@pytest.mark.parametrize(
    "arguments", [["--help"], ["judge", "--rule", "no red", "one.json"], ["draw", "one.json", "-o", "out.svg"]]
)
def test_commands_without_pixels_load_no_heavy_library(koan, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "kiosk.cli", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & HEAVY


@pytest.mark.parametrize("name", SUMMARIES)
def test_every_listed_command_has_help(koan, name):
    assert koan(name, "--help").stdout.startswith(f"Usage: koan {name} ")


def test_the_samples_are_found():
    assert (SAMPLES / "red-on-blue.jpg").is_file()


def installed_with(name, extras, found):
    for requirement in map(Requirement, metadata.requires(name) or []):
        wanted = not requirement.marker or any(requirement.marker.evaluate({"extra": e}) for e in ("", *extras))
        if wanted and (requirement.name, *requirement.extras) not in found:
            found.add((requirement.name, *requirement.extras))
            installed_with(requirement.name, requirement.extras, found)
    return {name for name, *_ in found}


def test_the_default_install_has_no_gpl_package():
    names = installed_with("koan-referee", (), set())
    assert {"pi-heif", "llvmlite"} <= names
    for name in names:
        fields = metadata.metadata(name)
        stated = [fields.get("License-Expression", ""), fields.get("License", "").partition("\n")[0]]
        stated += [text for text in fields.get_all("Classifier", []) if text.startswith("License")]
        assert any(stated), name
        assert not re.search(r"\bA?GPL|GNU General", " ".join(stated)), name
