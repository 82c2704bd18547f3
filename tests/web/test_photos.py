"""Photos: from a phone, the kiosk's camera or the samples, into the ledger and out in exports."""

import json
from base64 import b64decode
from io import BytesIO
from zipfile import ZipFile

from PIL import ExifTags, Image

from hardware.camera import Camera
from kiosk.samples import SAMPLES
from kiosk.workers.looking import KEPT_SIDE
from referee.koan import Koan
from referee.koan_file import koan_from_dict

from ..game.tabletop import LONG_BRICKS, wall
from .cafe import jpeg, serving, wait_for

TWO_CLUSTERS = Koan.of_clusters([wall(2).pieces, wall(6).pieces])


def test_a_stored_photo_is_small_upright_and_has_no_exif(cafe):
    _, ben, cy = cafe.opened()
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Artist: "where I live"})
    (name,) = ben.upload(jpeg((2000, 1200), exif=exif, comment="where I live")).json()["table"]["round"]["draft"][
        "photos"
    ]
    stored = cy.get(f"photos/{name}.jpg").content
    image = Image.open(BytesIO(stored))
    assert (image.height, dict(image.getexif())) == (KEPT_SIDE, {})
    assert b"where I live" not in stored


def test_the_other_side_is_read_with_the_first_and_a_retry_is_read_once(cafe):
    _, ben, cy = cafe.opened()
    assert cy.upload(jpeg()).status_code == 409
    ben.upload(jpeg())
    for _ in range(2):
        ben.upload(jpeg(), key="again", other_side=True)
    ben.upload(jpeg())
    assert cafe.reader.views == [1, 2, 1]


def test_a_phone_photo_starts_with_the_middle_cluster_and_a_tap_adds_another(cafe):
    _, ben, _ = cafe.opened()
    cafe.reader.will_see(TWO_CLUSTERS, spots=[(0.15, 0.2), (0.55, 0.5)])
    ben.upload(jpeg())
    assert ben.round["draft"]["summary"] == "1 piece: red 2x6 brick"
    assert ben.do("pick_cluster", cluster=0, wanted=True).do("call_master").round["koans"][-1]["stone"] == "black"


def test_a_mended_reading_exports_as_a_labelled_case_and_the_round_with_its_photos(cafe):
    _, ben, cy = cafe.opened()
    cafe.reader.will_see(wall(4))
    ben.upload(jpeg())
    ben.do("call_master")
    cy.upload(jpeg())
    cy.do("mend", mend={"kind": "split", "piece": 0}).do("call_master")
    cases = ZipFile(BytesIO(ben.get("cases.zip").content))
    (label,) = map(json.loads, cases.read("labels.jsonl").splitlines())
    assert [piece.shape.size for piece in koan_from_dict(label).pieces] == ["2x2", "2x2"]
    exported = ben.get("rounds/1.json").json()
    assert b64decode(exported["photos"][exported["koans"][3]["photos"][0]]) == cases.read(label["photos"][0])
    assert (exported["version"], len(exported["photos"])) == (1, 2)


def test_the_game_outlives_its_photos(cafe):
    _, ben, _ = cafe.opened()
    cafe.reader.will_see(wall(4))
    ben.upload(jpeg())
    cafe.venue.ledger.prune_photos(0)
    assert ben.upload(jpeg(), other_side=True).status_code == 200
    cafe.venue.ledger.prune_photos(0)
    exported = ben.do("call_master").get("rounds/1.json").json()
    assert (len(exported["koans"]), exported["photos"]) == (3, {})


def test_the_kiosk_camera_shows_live_and_reads_all_that_is_on_its_stage(tmp_path):
    with Camera(str(SAMPLES / "red-on-blue.jpg")) as camera, serving(tmp_path, camera=camera) as cafe:
        wait_for(lambda: cafe.kiosk.get("camera.jpg").status_code == 200)
        cafe.reader.will_see(TWO_CLUSTERS)
        cafe.kiosk.do("start", mode="judge").say("set_rule", LONG_BRICKS).until("build")
        (koan,) = cafe.kiosk.post("camera?key=k").json()["table"]["round"]["koans"]
        assert (koan["stone"], koan["summary"][:8]) == ("black", "2 pieces")
        cafe.kiosk.post("tables")
        assert cafe.kiosk_of(2).get("camera.jpg").status_code == 404
