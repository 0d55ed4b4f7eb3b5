// Ties the gallery, the form, the address and the verbs to the solver.

import { ENDING, LONGEST_LINK, linkTo, questionOf } from "./address.js";
import { answer, remarksOf, setbackOf, viewer } from "./answers.js";
import { compare } from "./comparison.js";
import { element, flipTheme, followTheme, grouped, setText } from "./dom.js";
import { asCommand, asPython } from "./equivalents.js";
import { FAMILIES } from "./families.js";
import { Form } from "./form.js";
import { GALLERY, OTHERS } from "./gallery.js";
import { button, copy, make } from "./make.js";
import { placeOf } from "./places.js";
import { invocations, VERBS } from "./question.js";
import { command, perform } from "./runner.js";
import { attend, interrupt, showProgress } from "./status.js";

/** @import { Field } from "./families.js" */
/** @import { Invocation, Problem, Question } from "./question.js" */

const MOST_FILE_BYTES = 32 << 20;
/** Browsers refuse a page that rewrites its address at each key. */
const ADDRESS_PAUSE = 400;

const isWide = matchMedia("(min-width: 900px)");
const holder = element("answer", HTMLElement);
const families = element("family", HTMLSelectElement);
const form = new Form(element("fields", HTMLElement), edited, openFile);
/** @type {Omit<Question, keyof Problem>} */
let asked = { verb: "trace" };
let addressTimer = 0;

const question = () => ({ ...form.problem, values: { ...form.problem.values }, ...asked });

function writeAddress() {
  clearTimeout(addressTimer);
  addressTimer = 0;
  history.replaceState(null, "", linkTo(question()) ?? location.pathname);
}

/** Shows the question in all the places that follow the form. */
function showQuestion() {
  const now = question();
  const link = linkTo(now);
  const same = (/** @type {Problem} */ it) => linkTo({ ...it, ...asked }) === link;
  const example = [...GALLERY, ...OTHERS].find(same);
  for (const it of element("gallery", HTMLElement).children)
    it.ariaPressed = String(it.textContent === example?.title);
  for (const it of element("verbs", HTMLElement).querySelectorAll("button")) {
    it.ariaPressed = String(it.name === now.verb);
    it.hidden = it.name === "compare" && Boolean(FAMILIES[now.family].neverPrunes);
  }
  setText("about", example?.about ?? "");
  setText("command", asCommand(now));
  setText("python", asPython(now));
}

function edited() {
  interrupt();
  holder.classList.add("stale");
  setText("status", "The problem has changed. Choose what to ask.");
  setText("time", "");
  showQuestion();
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, ADDRESS_PAUSE);
}

/** @param {string} verb @param {string} [seed] @returns {Promise<void>} */
function ask(verb, seed = String(1 + Math.floor(Math.random() * 999_999)), isSeveral = false) {
  asked = { verb, seed: verb === "sample" ? seed : undefined, isSeveral };
  const now = question();
  showQuestion();
  form.clearError();
  holder.replaceChildren();
  holder.className = "";
  return attend("Working…", async (signal) => {
    const run = (/** @type {Invocation} */ it) => command(it, signal, showProgress);
    const endings = [];
    for (const it of invocations(now)) {
      const ending = await run(it);
      const [setback, remarks] = [setbackOf(ending), remarksOf(ending)];
      if (setback) return setback;
      if (remarks.startsWith("--output takes one") && !isSeveral) {
        return ask(verb, seed, true).then(() => "");
      }
      if (ending.code === 2) form.showError(remarks, placeOf(now, remarks));
      if (ending.code >= 2) return `No answer: ${remarks.split("\n", 2).join(" ").slice(0, 300)}`;
      endings.push(ending);
    }
    if (verb === "compare") await compare(holder, now, endings, run);
    else if (verb === "trace") holder.append(...viewer(endings[0], "The search, step by step"));
    else holder.append(...answer(verb, endings[0], () => press("why")));
    return VERBS[verb].about;
  });
}

/** @param {string} verb */
function press(verb) {
  setText("notice", "");
  ask(verb);
  writeAddress();
  document.body.classList.add("asked");
  element("verbs", HTMLElement).scrollIntoView({ block: isWide.matches ? "nearest" : "start" });
}

/** @param {Problem} problem */
function show(problem) {
  families.value = problem.family;
  form.show(problem);
}

/** Goes to an example. Back returns to the problem before it. @param {Problem} problem */
function choose(problem) {
  if (addressTimer) writeAddress();
  history.pushState(null, "", location.href);
  show(problem);
  setText("notice", "");
  ask("trace");
  writeAddress();
}

/** @param {Field} field @param {File} file */
function openFile({ key }, file) {
  const refuse = (/** @type {string} */ cause) => {
    form.showError(`${file.name}: ${cause}`, { key });
    return "The file was not opened.";
  };
  return attend("Reading…", async (signal) => {
    if (file.size > MOST_FILE_BYTES)
      return refuse(`the page opens files of up to ${MOST_FILE_BYTES >> 20} MiB`);
    const decoded = await perform({ bytes: new Uint8Array(await file.arrayBuffer()) }, signal);
    if (decoded.code !== 0) return refuse(setbackOf(decoded) ?? decoded.remarks);
    const ending = file.name.toLowerCase().match(/\.([^.]+?)(\.[gx]z)?$/u)?.[1] ?? "";
    if (FAMILIES[form.problem.family].fields.find((it) => it.file)?.key === key) {
      form.problem.ending = ENDING.test(ending) ? ending : undefined;
    }
    form.set(key, decoded.output.replace(/\r\n?/gu, "\n"));
    return `Opened ${file.name}. Choose what to ask.`;
  });
}

/** @param {DragEvent} event */
function drop(event) {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  const files = FAMILIES[form.problem.family].fields.filter((field) => field.file);
  const aimedAt = event.target instanceof HTMLTextAreaElement ? event.target.name : "";
  const field = files.find(({ key }) => key === aimedAt) ?? files[0];
  setText(
    "notice",
    field
      ? ""
      : "This problem takes no file. First choose the kind of problem that the file holds.",
  );
  if (field) openFile(field, file);
}

function copyLink() {
  writeAddress();
  const longest = grouped(LONGEST_LINK);
  const advice = `This problem is too large for a link, which holds ${longest} characters. Share it as a file.`;
  if (location.hash) copy(location.href, element("share", HTMLButtonElement));
  else setText("notice", advice);
}

function followAddress() {
  clearTimeout(addressTimer);
  setText("notice", "");
  try {
    const linked = location.hash
      ? questionOf(location.hash)
      : { ...GALLERY[0], verb: "trace", seed: undefined };
    show(linked);
    ask(linked.verb, linked.seed);
  } catch (error) {
    setText("notice", `This link was not opened: ${/** @type {Error} */ (error).message}.`);
    // It shows no answer, which could be taken for the link's.
    if (form.problem.family) return;
    show(GALLERY[0]);
    showQuestion();
    setText("status", "Choose a problem, and what to ask.");
  }
}

element("gallery", HTMLElement).append(...GALLERY.map((it) => button(it.title, () => choose(it))));
element("verbs", HTMLElement).append(
  ...Object.entries(VERBS).map(([name, { label, about }]) =>
    button(label, () => press(name), { name, title: about }),
  ),
);
families.append(
  ...Object.entries(FAMILIES).map(([value, { label }]) => make("option", { value }, label)),
);
families.onchange = () =>
  choose([...GALLERY, ...OTHERS].filter((it) => it.family === families.value)[0]);
element("fields", HTMLElement).onkeydown = ({ key, target, ctrlKey, metaKey }) => {
  if (key === "Enter" && (target instanceof HTMLInputElement || ctrlKey || metaKey))
    press(asked.verb);
};
element("share", HTMLButtonElement).onclick = copyLink;
element("theme", HTMLButtonElement).onclick = flipTheme;
for (const it of element("equivalents", HTMLElement).querySelectorAll("button")) {
  it.onclick = () => copy(element(it.name, HTMLElement).textContent, it);
}
element("problem", HTMLDetailsElement).open = isWide.matches;
addEventListener(
  "dragover",
  (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
);
addEventListener("drop", drop);
addEventListener("hashchange", followAddress);
followTheme();
followAddress();
