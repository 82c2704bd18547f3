"""Real pages in headless Chromium, used as people use them: by what they can read on the screen."""

import os
import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from .cafe import PATIENCE, from_elsewhere, worked_photos

KIOSK_SIZE = {"width": 800, "height": 480}
PHONE_SIZE = {"width": 375, "height": 667}
expect.set_options(timeout=PATIENCE * 1000)


@contextmanager
def chromium():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert path, "these tests need chromium on PATH, or its path in CHROMIUM"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


class Tab:
    """`faults` gathers script errors, breaches of the content policy, and requests to any other site."""

    def __init__(self, browser, url, size, **options):
        self.context = browser.new_context(viewport=size, has_touch=True, reduced_motion="reduce", **options)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.page, self.faults = self.context.new_page(), []
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", lambda note: "Content Security" in note.text and self.faults.append(note.text))
        own = (url, "data:", "blob:")
        self.page.on("request", lambda request: request.url.startswith(own) or self.faults.append(request.url))

    @property
    def front(self):
        """The open sheet, or else the page."""
        return self.page.locator("dialog[open], body:not(:has(dialog)) .page")

    def button(self, start):
        return self.front.get_by_role("button", name=re.compile(f"^{re.escape(start)}")).first

    def tap(self, *names):
        for name in names:
            # Playwright would wait for this by itself, but by backing off for up to half a second more.
            self.page.wait_for_function("() => !document.querySelector('.settling')", polling=10)
            self.button(name).click()
        return self

    def sees(self, *texts):
        for text in texts:
            expect(self.front).to_contain_text(text)
        return self

    def type(self, text):
        self.front.get_by_role("textbox").last.fill(text)
        return self

    def type_on_screen(self, text):
        for letter in text:
            self.page.click(f'.key:text-is("{letter.strip() or "space"}")')
        return self

    def photograph(self, button, file):
        with self.page.expect_response(lambda response: "/photos?" in response.url):
            with self.page.expect_file_chooser() as chooser:
                self.tap(button)
            chooser.value.set_files(file)
        return self

    def drop(self, photo):
        script = """(bytes) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], "koan.jpg"));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }"""
        self.page.evaluate(script, list(photo))
        return self

    def photograph_both_sides(self, name, button="Photograph it"):
        one, other = worked_photos(name)
        return self.photograph(button, one).photograph("Other side", other)

    def has_stones(self, name, count):
        expect(self.button(f"{name},")).to_contain_text(str(count))
        return self


class Tabs:
    def __init__(self, browser):
        self._browser, self.opened = browser, []

    def _open(self, cafe, size, **options):
        self.opened.append(Tab(self._browser, cafe.url, size, **options))
        return self.opened[-1]

    def kiosk(self, cafe, size=KIOSK_SIZE, fake_clock=False):
        tab = self._open(cafe, size)
        if fake_clock:
            tab.page.clock.install()
        tab.page.goto(cafe.url)
        return tab

    def stranger(self, cafe, path):
        tab = self._open(cafe, PHONE_SIZE, extra_http_headers=from_elsewhere(), is_mobile=True)
        tab.page.goto(cafe.url + path)
        return tab

    def phone(self, cafe, name):
        tab = self.stranger(cafe, f"/join#{cafe.kiosk.table['code']}").type(name).tap("Join")
        expect(tab.button("Menu")).to_be_visible()
        return tab

    def close(self):
        for tab in self.opened:
            tab.context.close()
