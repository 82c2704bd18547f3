// A line to type in. A kiosk's browser hides the system's keyboard, so there the page brings its own.

import { h } from "./dom.js";
import { render } from "./page.js";
import { button, icon } from "./widgets.js";

const LETTERS = ["1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm,"];

export class TextLine {
  /** `kind` is "name" (starts with a capital), "sentence", "code" or "pin". */
  constructor({ label, kind, longest, onscreen = false, onchange = () => {}, onenter = () => {} }) {
    Object.assign(this, { label, kind, longest, onscreen, onchange, onenter, text: "" });
  }

  set(text) {
    this.text = text.slice(0, this.longest);
    this.onchange();
    render();
  }

  input(attributes = {}) {
    return h("input.line", {
      "data-key": this.label,
      "aria-label": this.label,
      placeholder: this.label,
      type: this.kind === "pin" ? "password" : "text",
      value: this.text,
      maxlength: this.longest,
      inputmode: this.onscreen ? "none" : this.kind === "pin" ? "numeric" : "text",
      autocapitalize: { name: "words", code: "characters" }[this.kind] ?? "none",
      autocomplete: "off",
      // Some browsers send what they spell-check to a server, and this may be the secret rule.
      spellcheck: "false",
      autofocus: true,
      oninput: (event) => this.set(event.target.value),
      onkeydown: (event) => event.key === "Enter" && this.onenter(),
      ...attributes,
    });
  }

  keyboard() {
    if (!this.onscreen) return null;
    // The keys leave the focus, and so the caret, in the line. Anyone who can tab has a keyboard already.
    const key = (label, edit, kind = "", name = null) =>
      button(label, () => this.#edit(edit), `key ${kind}`, {
        tabindex: -1,
        "aria-label": name,
        onpointerdown: (event) => event.preventDefault(),
      });
    const capitals = this.kind === "name" && /(^| )$/.test(this.text);
    const rows = (this.kind === "pin" ? LETTERS.slice(0, 1) : LETTERS).map((letters) =>
      [...(capitals ? letters.toUpperCase() : letters)].map((letter) => key(letter, letter)),
    );
    if (this.kind !== "pin") rows.at(-1).push(key("space", " ", "space"));
    rows.at(-1).push(key(icon("erase"), null, "erase", "Erase"));
    return h(
      ".keyboard",
      { role: "group", "aria-label": "Keyboard" },
      rows.map((keys) => h(".keys", keys)),
    );
  }

  /** Types at the caret, or with null erases there. */
  #edit(typed) {
    const input = document.querySelector(`input.line[data-key="${this.label}"]`);
    const { selectionStart: start, selectionEnd: end } = input;
    input.setRangeText(typed ?? "", typed === null && start === end ? Math.max(0, start - 1) : start, end, "end");
    input.focus();
    this.set(input.value);
  }
}
