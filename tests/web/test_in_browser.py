"""Whole games in headless Chromium, by taps alone."""

import json
from io import BytesIO

import cv2
import numpy as np
from PIL import Image
from playwright.sync_api import expect

from hardware.camera import Camera
from kiosk.samples import SAMPLES
from referee.koan import Koan
from vision.reading import Doubt

from ..game.tabletop import LONG_BRICKS, wall
from .cafe import jpeg, serving, worked_photos

ANY_PHOTO = SAMPLES / "red-on-blue.jpg"


def test_the_worked_round_with_a_kiosk_and_three_phones(real_cafe, tabs):
    kiosk = tabs.kiosk(real_cafe).sees("Scan to join")
    qr = np.array(Image.open(BytesIO(kiosk.page.locator(".qr").screenshot())).convert("L"))
    assert cv2.QRCodeDetector().detectAndDecode(qr)[0] == f"{real_cafe.url}/join#{real_cafe.kiosk.table['code']}"
    a, b, c = (tabs.phone(real_cafe, name) for name in ("Ana", "Ben", "Cy"))

    kiosk.tap("A full round", "Ana").sees("Ana is choosing a rule", "What counts")
    a.tap("Choose the rule").type(LONG_BRICKS).tap("Use this rule")
    a.photograph_both_sides("4-4").sees("This koan is white").tap("Mark it")
    kiosk.sees("Put a white stone by koan 1")
    a.photograph_both_sides("3-6-3").tap("Mark it")
    kiosk.sees("Put a black stone by koan 2", "Ben's turn")

    b.photograph_both_sides("3-3").tap("Master")
    kiosk.sees("Put a black stone by koan 3", "Cy's turn")

    c.photograph_both_sides("4").tap("Mondo", "White")
    kiosk.sees("Waiting for Ben")
    b.tap("Black")
    kiosk.sees("Put a white stone by koan 4", "A green stone for Cy").has_stones("Cy", 1)

    c.tap("Guess the rule").type("it is two bricks high").tap("Guess, for a green stone")
    kiosk.sees("Refuted by koan 4", "No green stone is spent").has_stones("Cy", 1)

    c.tap("Guess the rule").type("it is four blocks wide").sees("Which do you mean?")
    c.front.get_by_role("button", name="exactly four studs long").click()
    kiosk.sees("Ana owes a counter-example").has_stones("Cy", 0)

    a.sees("Use it").photograph_both_sides("4-4-4").tap("Offer it")
    expect(a.page.get_by_role("alert")).to_contain_text("not a counter-example")
    a.tap("Clear").photograph_both_sides("4-6").tap("Offer it")
    kiosk.sees("Put a white stone by koan 5", "Disproved by koan 5", "Ben's turn")

    b.photograph_both_sides("4-6-4").tap("Mondo", "White")
    c.tap("White")
    kiosk.sees("Put a white stone by koan 6").has_stones("Ben", 1).has_stones("Cy", 1)

    b.tap("Guess the rule").type("no brick is shorter than four").tap("Guess, for a green stone")
    kiosk.sees("No counter-example from this box with up to")
    assert not any("at least four studs" in tab.page.content() for tab in (kiosk, b, c))
    a.tap("Ben wins")
    c.sees("Ben wins!", LONG_BRICKS).tap("Recap").sees("Koan 6 is white")
    with c.page.expect_download() as download:
        c.front.get_by_role("link", name="Export the round").click()
    assert len(json.loads(download.value.path().read_bytes())["photos"]) == 12
    kiosk.tap("Next round: Ben is Master")
    b.sees("Choose a secret rule")


def test_a_table_with_no_phones_plays_a_round_on_the_kiosk(real_cafe, tabs):
    kiosk = tabs.kiosk(real_cafe)
    for name in ("Al", "Bo", "Cy"):
        kiosk.tap("Add a player").type_on_screen(name).tap("Add")
    kiosk.tap("A full round", "Al", "Choose the rule").sees("Everyone but Al, look away")
    kiosk.type_on_screen("all red").tap("Use this rule", "Suggest one")
    kiosk.button("Hold to peek").hover()
    kiosk.page.mouse.down()
    kiosk.sees("every piece is red")
    kiosk.page.mouse.up()
    assert "piece is red" not in kiosk.page.content()
    kiosk.tap("Use A", "Use B").sees("Bo's turn")

    kiosk.tap("Pick a sample", "wall 4 4", "Mondo", "Fists are open").sees("Koan 3 is white")
    kiosk.front.locator(".panel").get_by_role("button", name="Bo", exact=True).click()
    kiosk.tap("Give the green stones").has_stones("Bo", 1).has_stones("Cy", 0)
    kiosk.tap("Guess the rule").type_on_screen("only red").tap("Guess, for a green stone", "Bo wins")
    kiosk.sees("Bo wins!", "all red")


def test_one_player_beats_the_house(real_cafe, tabs):
    phone = tabs.phone(real_cafe, "Ana").tap("Play the house", "Easy").sees("Build an opening koan")
    phone.tap("It is built").sees("Put a white stone by koan 1").tap("It is built").sees("Build a koan")
    phone.photograph_both_sides("4")
    expect(phone.button("Mondo")).to_have_count(0)
    phone.tap("Master").sees("stone by koan 3").tap("Hint").sees("Hint 1")

    rule = real_cafe.venue.tables[1].game.round.secrets.rule.reading
    phone.tap("Guess the rule").type("it has to quack").sees("quack")
    expect(phone.button("Guess")).to_have_count(0)
    phone.tap("Close", "Guess the rule").sees("quack")
    phone.type(rule).tap("Guess").sees("Ana wins!", "No counter-example from this box")


def test_the_house_checks_the_build_of_its_counter_example(cafe, tabs):
    kiosk = tabs.kiosk(cafe).tap("Play the house", "Easy", "It is built", "It is built", "Guess the rule")
    kiosk.type("the koan is exactly 4 studs long").tap("Guess").sees("Build this counter-example", "red 2x6 brick")
    kiosk.tap("We lack a piece", "red 2x6 brick").sees("red 2x2 brick")
    cafe.reader.will_see(wall(4, 2))
    kiosk.photograph("Photo file", ANY_PHOTO).sees("Not the same yet")
    kiosk.tap("Mend", "Lower").sees("Put a black stone by koan 3", "Disproved by koan 3")


def test_one_phone_just_judges_mends_and_catches_up(cafe, tabs):
    phone = tabs.phone(cafe, "Ana").tap("Just judge", "Choose the rule", "Deck", "Every brick")
    seam = Doubt("seam", 0, "one brick or two?", "turn it half round")
    cafe.reader.will_see(wall(4), [seam])
    large = {"name": "large.jpg", "mimeType": "image/jpeg", "buffer": jpeg((3000, 2000))}
    phone.photograph("Photograph it", large).sees("Put a white stone by koan 1", "Turn it half round")
    cafe.reader.will_see(wall(3))
    phone.photograph("Other side", ANY_PHOTO).sees("Put a black stone by koan 1")
    assert cafe.reader.views == [1, 2]

    two = Koan.of_clusters([wall(4).pieces, wall(6, colour="blue").pieces])
    cafe.reader.will_see(two, [seam], spots=[(0.5, 0.5), (0.25, 0.3)])
    phone.tap("Hold for Mondo").sees("held back").photograph("Photograph it", ANY_PHOTO)
    phone.sees("A doubt could change this stone")
    phone.page.get_by_role("checkbox", name="blue 2x6").click()
    phone.page.locator('.panel [data-piece="0"]').first.click()
    phone.tap("split into 2x2 + 2x2", "green", "Done")
    phone.page.reload()
    phone.sees("This koan is black")
    assert cafe.kiosk.round["draft"]["summary"] == "3 pieces: green 2x2 brick, blue 2x6 brick, red 2x2 brick"

    # The stream is cut, as when a phone sleeps, and the game goes on meanwhile.
    phone.page.route("**/events", lambda route: route.abort())
    phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    cafe.kiosk.do("call_master")
    phone.page.unroute("**/events")
    phone.sees("Put a black stone by koan 2")


def test_a_misread_koan_is_mended_from_its_photo_and_then_from_its_stone(cafe, tabs):
    ana, *_ = cafe.opened()
    cafe.reader.will_see(wall(4, 3), spots=[(0.5, 0.4), (0.5, 0.6)])
    kiosk = tabs.kiosk(cafe).sees("Ben's turn")
    busy = {"status": 429, "headers": {"retry-after": "1"}, "json": {"detail": "Too many requests."}}
    kiosk.page.route("**/photos?*", lambda route: route.fulfill(**busy), times=1)
    kiosk.drop(jpeg()).page.locator(".photo polygon").last.click()
    kiosk.tap("blue", "Master").sees("Put a black stone by koan 3")
    kiosk.tap("Misread?", "1 red 2x3", "2x4 brick", "Over to Ana").sees("Then Ana judges it", "Mend")
    ana.do("rejudge")
    kiosk.sees("Put a white stone by koan 3")
    assert cafe.kiosk.round["koans"][2]["summary"] == "2 pieces: red 2x4 brick, blue 2x4 brick"


def test_a_long_shelf_keeps_its_early_koans_a_tap_away(cafe, tabs):
    ana = cafe.join("Ana").do("start", mode="judge").say("set_rule", LONG_BRICKS).until("build")
    for _ in range(25):
        ana.enter(4).do("call_master")
    kiosk = tabs.kiosk(cafe).sees("All 25")
    expect(kiosk.page.locator(".tile")).to_have_count(24)
    kiosk.tap("All 25", "Koan 1,").sees("Koan 1 is white", "red 2x4 brick")


def test_names_and_guesses_stay_text_and_a_double_tap_acts_once(cafe, tabs):
    name, words = "<img src=x>", "<script>alert(1)</script>"
    cafe.join(name).do("start", mode="judge").say("set_rule", LONG_BRICKS).until("build")
    cafe.kiosk.do("add_player", name="Bo").do("move_stone", seat=2, stones=1).do("guess", text=words, reading=None)
    kiosk = tabs.kiosk(cafe).sees(f"{name} owes", words)
    assert kiosk.page.locator("body script, img[src=x]").count() == 0
    kiosk.button("Undo").dblclick(delay=20)
    kiosk.sees("Show a koan").has_stones("Bo", 1)
    assert cafe.kiosk.table["undo"] == "the green stone"


def test_a_koan_is_entered_and_called_by_keyboard_alone(cafe, tabs):
    cafe.opened()
    kiosk = tabs.kiosk(cafe).sees("Ben's turn")

    def press(name):
        target = kiosk.button(name).element_handle()
        for _ in range(60):
            if target.evaluate("button => button === document.activeElement"):
                return kiosk.page.keyboard.press("Enter")
            kiosk.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reached {name}")

    for name in ("By hand", "blue", "2x4 brick", "Done", "Master"):
        press(name)
    expect(kiosk.page.locator("[aria-live]").first).to_contain_text("Put a white stone by koan 3")
    expect(kiosk.button("Koan 3, white. 1 piece: blue 2x4 brick")).to_be_visible()


def test_the_focus_stays_on_done_when_the_editor_gains_its_tools(cafe, tabs):
    cafe.opened()
    kiosk = tabs.kiosk(cafe).tap("By hand")
    kiosk.button("Done").focus()
    cafe.kiosk.do("mend", mend={"kind": "add", "colour": "red", "shape": [2, 4, 3], "piece": None})
    expect(kiosk.button("Remove the piece")).to_be_visible()
    expect(kiosk.button("Done")).to_be_focused()


def test_an_idle_kiosk_offers_an_easy_round_and_a_dead_phone_is_replaced(cafe, tabs):
    cafe.opened()
    cafe.kiosk.do("add_player", name="Dee")
    kiosk = tabs.kiosk(cafe, fake_clock=True).tap("Dee,", "Move to a phone")
    phone = tabs.stranger(cafe, f"/join#{kiosk.front.locator('.code').inner_text()}").sees("Ben's turn")
    kiosk.page.clock.fast_forward("11:00")
    kiosk.tap("Back to our game").sees("Ben's turn")
    kiosk.page.clock.fast_forward("11:00")
    kiosk.tap("Play an easy round").sees("Build an opening koan")
    phone.sees("Join the game")


def test_the_kiosk_draws_the_reading_on_the_live_picture(tmp_path, tabs):
    with Camera(str(worked_photos("4")[0])) as camera, serving(tmp_path, camera=camera) as cafe:
        cafe.opened()
        cafe.reader.will_see(wall(4))
        kiosk = tabs.kiosk(cafe)
        first = kiosk.page.locator(".live image").get_attribute("href")
        kiosk.tap("Read the koan")
        expect(kiosk.page.locator(".live polygon")).to_be_visible()
        expect(kiosk.page.locator(".live image")).not_to_have_attribute("href", first)
        kiosk.tap("Master").sees("Put a white stone by koan 3")


def test_the_owner_sets_the_photo_budget_and_makes_a_tablet_a_kiosk(cafe, tabs):
    tablet = tabs.stranger(cafe, "/kiosk").sees("PIN")
    tablet.type_on_screen(cafe.venue.settings.pin).tap("Unlock").sees("Scan to join")
    tablet.page.goto(f"{cafe.url}/owner")
    tablet.page.get_by_label("PIN").fill(cafe.venue.settings.pin)
    tablet.tap("Unlock").sees("0 MB of 500 MB used").tap("50 MB").sees("of 50 MB used")
    assert cafe.venue.settings.photo_budget == 50_000_000
