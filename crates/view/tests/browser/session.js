// Making traces with the real command, and opening them in Chromium, or with
// VIEWER_BROWSER=firefox in Firefox.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const ROOT = resolve(import.meta.dirname, "../../../..");
const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
export const PROGRAM = process.env.BACKTRAIL ?? join(TARGET, "release/backtrail");

const folder = mkdtempSync(join(tmpdir(), "backtrail-viewer-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
let files = 0;
const downloads = join(folder, "downloads");

/** Runs the command from the repository's root, and returns its standard output. */
export function backtrail(words, input = "") {
  const options = { cwd: ROOT, input, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 };
  return execFileSync(PROGRAM, words, options);
}

/** The path of a new page for a problem. */
export function trace(problem, input = "") {
  const file = join(folder, `${++files}.html`);
  backtrail(["trace", "--output", file, ...problem], input);
  return file;
}

export const IS_FIREFOX = process.env.VIEWER_BROWSER === "firefox";

export function launch(switches = []) {
  const [name, setting] = IS_FIREFOX ? ["firefox-esr", "FIREFOX"] : ["chromium", "CHROMIUM"];
  const onPath = process.env.PATH.split(delimiter).map((place) => join(place, name));
  const executablePath = process.env[setting] ?? onPath.find(existsSync);
  if (!executablePath) throw new Error(`${name} is not on PATH; install it or set ${setting}`);
  return IS_FIREFOX
    ? firefox.launch({ executablePath, channel: "moz-firefox", downloadsPath: downloads })
    : chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...switches] });
}

/** Opens a page and waits for its first step. `faults` gathers errors and requests for anything else. */
export async function open(browser, file, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const [address, faults] = [pathToFileURL(file).href, []];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on(
    "request",
    (request) => request.url().split("#")[0] === address || faults.push(request.url()),
  );
  await page.goto(address);
  await page.waitForSelector("#tree .here", { state: "attached" }).catch((error) => {
    throw new Error(faults.join("\n"), { cause: error });
  });
  return { page, faults };
}

/** Clicks a button that saves a file, and returns the file's name and path. */
export async function download(page, button) {
  if (!IS_FIREFOX) {
    const [file] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
    return [file.suggestedFilename(), await file.path()];
  }
  // Firefox does not report it, so the folder is watched.
  rmSync(downloads, { recursive: true, force: true });
  mkdirSync(downloads);
  await page.click(button);
  for (let look = 0; look < 300; look++) {
    await page.waitForTimeout(100);
    const [name, ...others] = readdirSync(downloads);
    const path = join(downloads, name ?? "");
    if (name?.endsWith(".svg") && others.length === 0 && statSync(path).size > 0)
      return [name, path];
  }
  throw new Error(`${button} saved nothing`);
}
