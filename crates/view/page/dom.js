// The few things that every part of the page asks of the browser.

/**
 * The element with this id, which must be of this type.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${type.name} called ${id}`);
}

/** @param {string} id @param {string} text */
export function setText(id, text) {
  element(id, HTMLElement).textContent = text;
}

/** Greys buttons out, or not, by their ids. They keep the focus. @param {Record<string, boolean>} idle */
export function setIdle(idle) {
  for (const [id, isIdle] of Object.entries(idle)) {
    element(id, HTMLButtonElement).setAttribute("aria-disabled", String(isIdle));
  }
}

/** Text as the content of an element. @param {string} text */
export function escaped(text) {
  const holder = document.createElement("div");
  holder.textContent = text.replace(/[\p{Cc}\ufffe\uffff]/gu, "\ufffd");
  return holder.innerHTML;
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  setText("theme", isDark ? "Light" : "Dark");
}

export function flipTheme() {
  setTheme(document.documentElement.dataset.theme !== "dark");
}

/** Takes the system's theme, now and whenever it changes. A frame's system is the page around it. */
export function followTheme() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  setTheme(prefersDark.matches);
  prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
}

const NUMBERS = new Intl.NumberFormat("en");

/** @param {number} number */
export function grouped(number) {
  return NUMBERS.format(number);
}

/** @param {number} number @param {string} noun */
export function counted(number, noun) {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
/** @type {Record<string, string>} */
const SUFFIXES = { one: "st", two: "nd", few: "rd" };

/** @param {number} number */
export function ordinal(number) {
  return `${number}${SUFFIXES[ORDINALS.select(number)] ?? "th"}`;
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/** A saved drawing opens no larger than this, in pixels, and keeps all its detail. */
const LARGEST_SAVED = 30_000;

/**
 * Hands the user a drawing as an SVG file.
 * @param {string} name
 * @param {{markup: string, width: number, height: number}} drawing
 * @param {string} style
 */
export function saveDrawing(name, { markup, width, height }, style) {
  const sized = (/** @type {number} */ by) => `width="${width * by}" height="${height * by}"`;
  const shown = sized(Math.min(1, LARGEST_SAVED / Math.max(width, height)));
  const holder = document.createElement("div");
  holder.innerHTML = `<svg class="drawing" ${shown} viewBox="0 0 ${width} ${height}">
<title>${escaped(name)}</title><style>${style}</style><rect class="paper" ${sized(1)}/>${markup}</svg>`;
  const text = new XMLSerializer().serializeToString(holder.children[0]);
  saveFile(`${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(-100)}.svg`, text, "image/svg+xml");
}

/** Hands the user a text as a file. @param {string} name @param {string} text @param {string} type */
export function saveFile(name, text, type) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
