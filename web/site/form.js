// The fields of a problem, with its board.

import { FAMILIES } from "./families.js";
import { GRIDS } from "./grids.js";
import { button, make } from "./make.js";
import { Painter } from "./painter.js";

/** @import { Field } from "./families.js" */
/** @import { Place } from "./places.js" */
/** @import { Problem } from "./question.js" */
/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

/** A longer text would make its box too slow, and is kept out of it. */
const LONGEST_SHOWN = 200_000;

/** @param {Field} field @returns {Control} */
function controlFor({ kind, choices, hint = "" }) {
  const typed = {
    placeholder: hint,
    spellcheck: false,
    autocapitalize: "off",
  };
  if (choices) return make("select", {}, ...choices.map((choice) => make("option", {}, choice)));
  if (kind === "switch") return make("input", { type: "checkbox" });
  if (kind === "file" || kind === "lines") return make("textarea", { ...typed, wrap: "off" });
  return make("input", { ...typed, inputMode: kind === "number" ? "numeric" : "text" });
}

export class Form {
  /** @type {Problem} */
  problem = { family: "", values: {} };
  /** @type {Map<string, Control>} */
  #controls = new Map();
  /** @type {Painter | undefined} */
  #painter;
  #error = make("pre", { id: "error", role: "alert" });
  #holder;
  #onEdit;
  #onFile;

  /** @param {HTMLElement} holder @param {() => void} onEdit @param {(field: Field, file: File) => void} onFile */
  constructor(holder, onEdit, onFile) {
    this.#holder = holder;
    this.#onEdit = onEdit;
    this.#onFile = onFile;
  }

  /** @param {Problem} problem */
  show({ family, values, ending }) {
    this.problem = { family, values: { ...values }, ending };
    this.#controls.clear();
    const grid = GRIDS[family];
    this.#painter = grid && new Painter(grid, (text) => this.#edit(grid.key, text));
    this.#painter?.show(values);
    const fields = FAMILIES[family].fields.map((field) => this.#field(field));
    this.#holder.replaceChildren(this.#painter?.element ?? "", ...fields);
  }

  /** Fills a field from elsewhere than its control or the board. @param {string} key @param {string} text */
  set(key, text) {
    this.#edit(key, text);
    this.#painter?.show(this.problem.values);
  }

  /** Shows what is wrong under its field, and selects the part at fault. @param {string} message @param {Place} [place] */
  showError(message, place) {
    this.clearError();
    this.#error.textContent = message;
    const control = this.#controls.get(place?.key ?? "");
    (control?.closest(".field") ?? this.#holder).append(this.#error);
    this.#holder.closest("details")?.toggleAttribute("open", true);
    control?.setAttribute("aria-invalid", "true");
    control?.setAttribute("aria-describedby", this.#error.id);
    control?.focus({ preventScroll: true });
    if (place?.span && control && "setSelectionRange" in control) {
      control.setSelectionRange(...place.span);
      const lines = control.value.split("\n").length;
      const above = control.value.slice(0, place.span[0]).split("\n").length - 2;
      control.scrollTop = (control.scrollHeight * above) / lines;
    }
    this.#error.scrollIntoView({ block: "nearest" });
  }

  clearError() {
    this.#error.remove();
    for (const control of this.#controls.values()) {
      control.removeAttribute("aria-invalid");
      control.removeAttribute("aria-describedby");
    }
  }

  /** @param {Field} field */
  #field(field) {
    const { key, kind, label, file, sets = [], hint } = field;
    const control = Object.assign(controlFor(field), { name: key });
    this.#controls.set(key, control);
    this.#fill(key);
    control.oninput = () => {
      const isOn = control instanceof HTMLInputElement && control.checked;
      const isDefault = control.value === field.choices?.[0];
      this.set(key, kind === "switch" ? (isOn ? "yes" : "") : isDefault ? "" : control.value);
    };
    // What replaces a whole file is no longer that file.
    control.addEventListener("beforeinput", () => {
      if (!(control instanceof HTMLTextAreaElement)) return;
      if (control.selectionEnd - control.selectionStart === control.value.length)
        this.problem.ending = undefined;
    });
    const whole = make(
      "div",
      { className: `field of-${kind}` },
      make("label", {}, make("span", {}, label), control),
    );
    if (file) {
      const picker = make("input", { type: "file", hidden: true });
      picker.onchange = () => {
        if (picker.files?.[0]) this.#onFile(field, picker.files[0]);
        picker.value = "";
      };
      const named = sets.map((name) => button(name, () => this.set(key, name)));
      const open = button("Open a file", () => picker.click(), {
        title: "Or drop one on the page",
      });
      whole.append(
        make("div", { className: "row" }, make("small", {}, hint ?? ""), ...named, open, picker),
      );
    }
    return whole;
  }

  /** @param {string} key @param {string} text */
  #edit(key, text) {
    if (text) this.problem.values[key] = text;
    else delete this.problem.values[key];
    this.#fill(key);
    this.clearError();
    this.#onEdit();
  }

  /** Brings a control into line with the problem. @param {string} key */
  #fill(key) {
    const [control, text] = [this.#controls.get(key), this.problem.values[key] ?? ""];
    if (control instanceof HTMLSelectElement) control.value = text || control.options[0].value;
    else if (control instanceof HTMLInputElement && control.type === "checkbox")
      control.checked = Boolean(text);
    else if (control && control.value !== text)
      control.value = text.length > LONGEST_SHOWN ? "" : text;
    if (control instanceof HTMLTextAreaElement) {
      control.rows = Math.max(2, Math.min(10, control.value.split("\n").length));
      const hint =
        FAMILIES[this.problem.family].fields.find((field) => field.key === key)?.hint ?? "";
      control.placeholder = text
        ? "The file is open, and too long to show. Typing replaces it."
        : hint;
    }
  }
}
