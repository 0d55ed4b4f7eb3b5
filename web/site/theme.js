// Light or dark: the system's choice, until the button is pressed. The viewer's frames follow.

import { element } from "./dom.js";

const [root, toggle] = [document.documentElement, element("theme", HTMLButtonElement)];
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** @param {boolean} isDark */
function setTheme(isDark) {
  root.dataset.theme = isDark ? "dark" : "light";
  toggle.textContent = isDark ? "Light" : "Dark";
}

setTheme(prefersDark.matches);
prefersDark.onchange = () => setTheme(prefersDark.matches);
toggle.onclick = () => setTheme(root.dataset.theme !== "dark");
