// Opens the trace, and ties the buttons and the keys to the parts of the page.

import { Address } from "./address.js";
import { Algorithm } from "./algorithm.js";
import { Board } from "./board.js";
import { Caption } from "./caption.js";
import { Chart } from "./chart.js";
import { counted, element, flipTheme, followTheme, grouped, saveDrawing, setText } from "./dom.js";
import { Player } from "./player.js";
import { Quiz } from "./quiz.js";
import { DEDUCE, unpack } from "./recording.js";
import { Tree } from "./tree.js";

/** @import { Recording } from "./recording.js" */
/** @typedef {[button: string | null, keys: string[], act: () => void]} Command */

const [ZOOM_STEP, PAN_STEP] = [1.5, 80];
const TABS = ["board", "tree", "algorithm", "chart"];
/** A page in a frame takes its theme from the page around it. */
const IS_FRAMED = window.top !== window;

/** @param {Recording} recording */
function showHeading({ data: { title, total, cut, scene }, kind }) {
  const { tried, refused, solutions } = total;
  setText("title", title);
  const parts = [
    counted(tried, "attempt"),
    `${grouped(tried - refused)} accepted`,
    `${grouped(refused)} refused`,
  ];
  parts.push(counted(solutions, "solution") + (cut ? " so far" : ""));
  element("totals", HTMLElement).innerHTML = parts.map((it) => `<span>${it}</span>`).join(" · ");
  setText("cut", cut ? `This is not the whole search; ${cut}.` : "");
  element("cut", HTMLElement).hidden = !cut;
  for (const id of ["board-panel", "tab-board"]) element(id, HTMLElement).hidden = !scene;
  element("panels", HTMLElement).classList.toggle("bare", !scene);
  element("forced", HTMLElement).hidden = !kind.includes(DEDUCE);
}

/** @param {string} name */
function showTab(name) {
  element("panels", HTMLElement).dataset.tab = name;
  for (const tab of TABS)
    element(`tab-${tab}`, HTMLElement).setAttribute("aria-pressed", String(tab === name));
}

/** Shows or hides the panels' buttons, where they are folded away. */
function toggleTools() {
  const areShown = element("panels", HTMLElement).classList.toggle("tooled");
  element("more", HTMLButtonElement).setAttribute("aria-expanded", String(areShown));
}

/**
 * @param {Recording} recording
 * @param {{player: Player, quiz: Quiz, tree: Tree, board: Board | null, show: () => void}} parts
 * @returns {Command[]}
 */
function commands(recording, { player, quiz, tree, board, show }) {
  const { title, style } = recording.data;
  const isOnBoard = () => element("board-panel", HTMLElement).contains(document.activeElement);
  const camera = () => (board && isOnBoard() ? board : tree).camera;
  const stride = Math.ceil(recording.lastStep / 20);
  const toggleHints = () => {
    if (board?.prospects) board.prospects.isWanted = !board.prospects.isWanted;
    show();
  };
  return [
    ["play", [" "], () => (quiz.isOn ? quiz.askNext() : player.playOrPause())],
    ["back", ["ArrowLeft"], () => quiz.back()],
    ["forward", ["ArrowRight"], () => quiz.forward()],
    ["quiz", ["q"], () => quiz.toggle()],
    ["answer-accepted", ["1"], () => quiz.answer(true)],
    ["answer-refused", ["2"], () => quiz.answer(false)],
    ["next-question", [], () => quiz.askNext()],
    ["hints", ["h"], toggleHints],
    ...TABS.map((tab) => /** @type {Command} */ ([`tab-${tab}`, [], () => showTab(tab)])),
    ["more", [], toggleTools],
    ["first", ["Home"], () => player.goTo(0)],
    [null, ["End"], () => player.goTo(recording.lastStep)],
    [null, ["PageUp"], () => player.goTo(player.step - stride)],
    [null, ["PageDown"], () => player.goTo(player.step + stride)],
    ["next-solution", ["n"], () => player.seekSolution(1)],
    ["previous-solution", ["p"], () => player.seekSolution(-1)],
    [null, ["u"], () => player.goToParent()],
    [null, ["o"], () => player.skipSubtree()],
    [null, ["["], () => player.changeSpeed(-1)],
    [null, ["]"], () => player.changeSpeed(1)],
    [null, ["f"], () => tree.toggle(recording.node[player.step])],
    [null, ["+", "="], () => camera().zoomOnMove(ZOOM_STEP)],
    [null, ["-"], () => camera().zoomOnMove(1 / ZOOM_STEP)],
    [null, ["0"], () => camera().showWhole()],
    [null, ["Shift+ArrowLeft"], () => camera().pan(PAN_STEP, 0)],
    [null, ["Shift+ArrowRight"], () => camera().pan(-PAN_STEP, 0)],
    [null, ["Shift+ArrowUp"], () => camera().pan(0, PAN_STEP)],
    [null, ["Shift+ArrowDown"], () => camera().pan(0, -PAN_STEP)],
    [null, ["a"], () => board?.camera.pan(PAN_STEP, 0)],
    [null, ["d"], () => board?.camera.pan(-PAN_STEP, 0)],
    [null, ["w"], () => board?.camera.pan(0, PAN_STEP)],
    [null, ["s"], () => board?.camera.pan(0, -PAN_STEP)],
    ["tree-in", [], () => tree.camera.zoomOnMove(ZOOM_STEP)],
    ["tree-out", [], () => tree.camera.zoomOnMove(1 / ZOOM_STEP)],
    ["tree-fit", [], () => tree.camera.showWhole()],
    ["tree-save", ["e"], () => saveDrawing(`${title} tree`, tree.drawing(), style)],
    ["board-in", ["z"], () => board?.camera.zoomOnMove(ZOOM_STEP)],
    ["board-out", ["x"], () => board?.camera.zoomOnMove(1 / ZOOM_STEP)],
    ["board-fit", [], () => board?.camera.showWhole()],
    [
      "board-save",
      ["b"],
      () => board && saveDrawing(`${title} step ${player.step}`, board.drawing(), style),
    ],
    ["theme", IS_FRAMED ? [] : ["t"], flipTheme],
    ["help", ["?"], () => element("guide", HTMLDialogElement).showModal()],
    ["close-guide", [], () => element("guide", HTMLDialogElement).close()],
  ];
}

/** @param {Command[]} all */
function bind(all) {
  for (const [id, , act] of all) {
    if (!id) continue;
    const button = element(id, HTMLButtonElement);
    button.addEventListener("click", act);
    // A click leaves the focus alone, so that Space still plays. It only brings it into a frame.
    button.addEventListener("mousedown", (event) => {
      event.preventDefault();
      window.focus();
    });
  }
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    // AltGr types the brackets on many keyboards, and comes with Ctrl and Alt set.
    const isShortcut =
      (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
    const pressesControl = key === " " && target instanceof HTMLButtonElement;
    if (isShortcut || pressesControl || element("guide", HTMLDialogElement).open) return;
    const name = key.length === 1 ? key.toLowerCase() : `${event.shiftKey ? "Shift+" : ""}${key}`;
    const command = all.find(([, keys]) => keys.includes(name));
    if (!command) return;
    event.preventDefault();
    command[2]();
  });
}

async function start() {
  document.documentElement.classList.toggle("framed", IS_FRAMED);
  followTheme();

  const recording = await unpack(element("recording", HTMLScriptElement).text);
  const { scene, depths } = recording.data;
  showHeading(recording);
  const player = new Player(recording);
  const tree = new Tree(recording, (step) => player.goTo(step));
  const board = scene && new Board(recording, scene);
  const [chart, address, quiz] = [new Chart(depths), new Address(), new Quiz(recording, player)];
  const [caption, algorithm] = [new Caption(recording), new Algorithm(recording)];
  const show = () => {
    const moment = quiz.moment();
    quiz.show();
    caption.show(moment, board?.prospects?.showsCandidates(moment) ?? false);
    for (const part of [algorithm, board, tree]) part?.show(moment);
    chart.show(recording.depthAt(moment.step));
    address.show(moment.step);
  };
  player.onStep = quiz.onChange = show;
  bind(commands(recording, { player, quiz, tree, board, show }));
  addEventListener("hashchange", () => player.goTo(Address.step()));
  player.goTo(Address.step());
  // An upright phone has both of these buttons, and there a large board starts with all the room.
  const isPhone = ["tab-board", "more"].every((id) => element(id, HTMLElement).offsetParent);
  if (isPhone && board?.isCramped()) showTab("board");
}

start().catch((error) => {
  setText("totals", `This browser could not open the trace: ${error}`);
  throw error;
});
