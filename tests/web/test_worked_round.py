"""Whole rounds through the API, with the real reader and the real solver."""

from referee.game.judging import stone_by
from referee.koan_file import koan_from_dict

from ..game.tabletop import LONG_BRICKS, wall
from .cafe import wait_for, worked_photos


def photograph(phone, name):
    for side, photo in enumerate(worked_photos(name)):
        assert phone.upload(photo.read_bytes(), other_side=bool(side)).status_code == 200
    return phone


def test_the_worked_round(real_cafe):
    kiosk = real_cafe.kiosk
    a, b, c = (real_cafe.join(name) for name in "ABC")

    def stones():
        return [koan["stone"] for koan in kiosk.round["koans"]]

    a.do("start", mode="round").say("set_rule", LONG_BRICKS).until("opening")
    photograph(a, "4-4").do("present")
    photograph(a, "3-6-3").do("present")
    assert stones() == ["white", "black"]

    photograph(b, "3-3").do("call_master")
    assert stones()[2] == "black"

    photograph(c, "4").do("call_mondo").do("vote", stone="white")
    b.do("vote", stone="black")
    assert (stones()[3], kiosk.stones) == ("white", {"C": 1})

    refused = c.say("guess", "it is two bricks high").round["guesses"][-1]
    assert (refused["outcome"], kiosk.stones) == ("refuted", {"C": 1})
    assert refused["koan"] in (3, 4)

    readings = c.read_backs("it is four blocks wide")
    (meant,) = c.read_backs("the koan is exactly 4 studs long")
    assert meant in readings
    assert len(readings) > 1
    c.do("guess", text="it is four blocks wide", reading=meant)
    assert (kiosk.table["phase"], kiosk.stones) == ("answer", {})
    assert wait_for(lambda: a.get("secrets").json()["offers"])

    refusal = photograph(a, "4-4-4").attempt("present")
    assert (refusal.status_code, len(stones())) == (409, 4)
    assert "not a counter-example" in refusal.json()["detail"]

    photograph(a, "4-6").do("present")
    assert (stones()[4], kiosk.round["guesses"][-1]["koan"]) == ("white", 5)

    photograph(b, "4-6-4").do("call_mondo").do("vote", stone="white")
    c.do("vote", stone="white")
    assert (stones()[5], kiosk.stones) == ("white", {"B": 1, "C": 1})

    b.say("guess", "no brick is shorter than four")
    assert wait_for(lambda: kiosk.round["bound"]) >= 8
    assert "No counter-example from this box with up to" in kiosk.view()["you"]["prompt"]["detail"]
    a.do("concede")
    assert (kiosk.round["ending"][0], kiosk.round["rule"]["text"]) == ("B wins!", LONG_BRICKS)

    exported = c.get("rounds/1.json").json()
    walls = [wall(4, 4), wall(3, 6, 3), wall(3, 3), wall(4), wall(4, 6), wall(4, 6, 4)]
    for koan, built in zip(exported["koans"], walls, strict=True):
        assert [p.shape for p in sorted(koan_from_dict(koan).pieces, key=lambda p: p.z)] == [
            p.shape for p in built.pieces
        ]
    assert len(exported["photos"]) == 12
    assert kiosk.do("start", mode="round").round["master"] == 2


def test_a_master_is_refused_a_rule_that_is_always_true_and_picks_from_the_deck(real_cafe):
    ana, _, _ = real_cafe.seated()
    ana.do("start", mode="round").say("set_rule", "it has at least one piece")
    assert "always" in wait_for(lambda: ana.get("secrets").json()["complaint"])
    cards = ana.get("deck", difficulty="easy").json()["cards"]
    assert len({card["reading"] for card in cards}) > 1
    ana.do("set_rule", **cards[0]).until("opening").do("accept").do("accept")
    assert {koan["stone"] for koan in ana.round["koans"]} == {"white", "black"}


def test_the_house_plays_from_a_tapped_box_and_its_koans_are_true(real_cafe):
    ana = real_cafe.join("Ana").do("set_box", colours=["red", "blue", "pink"], shapes=[[2, 2, 3], [2, 4, 3], [1, 2, 3]])
    lacked = ana.do("start", mode="house").until("opening").round["plan"]["needs"][0]
    ana.do("lack", piece={"colour": lacked["colour"], "shape": lacked["shape"]})
    wait_for(lambda: ana.round["plan"])
    ana.do("accept").do("accept")
    ana.do("ask_pieces", pieces=[{"colour": "red", "shape": [2, 4, 3]}])
    wait_for(lambda: not ana.round["shortage"])

    now = real_cafe.venue.tables[1].game.round
    rule = now.secrets.rule
    assert [stone_by(rule, koan.draft.koan) for koan in now.koans] == ["white", "black"]
    assert {piece.colour for koan in now.koans for piece in koan.draft.koan.pieces} <= {"red", "blue", "pink"}
    assert ana.do("guess", text="eureka", reading=rule.reading).until("over").round["ending"][0] == "Ana wins!"
