// Making elements. Whatever is text is added as text, never as markup.

import { saveFile } from "./dom.js";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "autocomplete">>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} label @param {() => void} onclick @param {Partial<HTMLButtonElement>} more */
export function button(label, onclick, more = {}) {
  return make("button", { type: "button", onclick, ...more }, label);
}

/** A button that saves a text as a file. @param {string} name @param {string} text */
export function saver(name, text) {
  return button(`Save ${name}`, () => saveFile(name, text, "application/octet-stream"));
}

/** Copies a text, and has the button say so. @param {string} text @param {HTMLButtonElement} by */
export async function copy(text, by) {
  const label = by.dataset.label ?? by.textContent;
  by.dataset.label = label;
  try {
    await navigator.clipboard.writeText(text);
    by.textContent = "Copied";
  } catch {
    // A page that is served without HTTPS has no clipboard.
    prompt("Copy this:", text);
  }
  setTimeout(() => by.replaceChildren(label), 1500);
}
