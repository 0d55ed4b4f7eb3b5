// Making elements. Whatever is text is added as text, never as markup.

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
  return button(`Save ${name}`, () => {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}
