// Serving the site that `web/build` wrote, in the folder that SITE names, and using it in a browser.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { launch, PROGRAM } from "../../crates/view/tests/browser/session.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
/** As on GitHub Pages, the site is not at the root, and is served compressed. */
const FOLDER = "/backtrail/";

/** Starts a server and a browser. */
export async function visit({ site = process.env.SITE, switches } = {}) {
  const pack = (name) => [name, gzipSync(readFileSync(join(site, name)))];
  const files = new Map(readdirSync(site).map(pack));
  const nameAt = (path) => (path === FOLDER ? "index.html" : path.replace(FOLDER, ""));
  const server = createServer(({ url }, response) => {
    const name = nameAt(url);
    if (!files.has(name)) return response.writeHead(404).end();
    response.writeHead(200, {
      "Content-Type": TYPES[extname(name)] ?? "application/wasm",
      "Content-Encoding": "gzip",
      "Cache-Control": "max-age=600",
    });
    response.end(files.get(name));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const address = `http://127.0.0.1:${server.address().port}${FOLDER}`;
  const browser = await launch(switches);
  return {
    address,
    bytes: [...files.values()].reduce((total, file) => total + file.length, 0),
    /** A new visitor's page. Its `faults` are errors, and requests for anything but the site's files. */
    async open(link = "", { before, ...options } = {}) {
      const context = await browser.newContext({
        viewport: { width: 1280, height: 800 },
        ...options,
      });
      const page = Object.assign(await context.newPage(), { faults: [] });
      page.on("pageerror", (error) => page.faults.push(error.stack));
      page.on("console", (it) => it.type() === "error" && page.faults.push(it.text()));
      context.on("request", (request) => {
        const url = request.url().split("#")[0];
        const isOwn = url.startsWith(address) && files.has(nameAt(new URL(url).pathname));
        if (!isOwn && !/^(data|blob|about):/u.test(url)) page.faults.push(url);
      });
      if (before) await page.addInitScript(before);
      await page.goto(address + link);
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

export function link(verb, problem, values) {
  return `#${new URLSearchParams({ verb, problem, ...values })}&end`;
}

/** Waits for the work in hand, and gives the status. */
export async function settled(page) {
  await page.waitForSelector("body[data-state=ready]", { timeout: 120_000 });
  return page.textContent("#status");
}

export async function ask(page, verb) {
  await page.click(`#verbs [name=${verb}]`);
  return settled(page);
}

/** The text of an element, or nothing if there is none. */
export function textOf(page, selector) {
  return page.evaluate((it) => document.querySelector(it)?.textContent ?? "", selector);
}

export async function count(page) {
  await ask(page, "count");
  return textOf(page, "#output");
}

/** The page's viewer, once it shows its first step. */
export async function viewer(page, which = 0) {
  const frame = page.locator("iframe").nth(which).contentFrame();
  await frame.locator("#tree .here").first().waitFor({ state: "attached" });
  return frame;
}

function inEmptyFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), "backtrail-playground-"));
  try {
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Runs lines that the page shows in a shell, and gives their output, exit code and files. */
export function inShell(lines) {
  return inEmptyFolder((cwd) => {
    const env = { ...process.env, PATH: `${dirname(PROGRAM)}:${process.env.PATH}` };
    const { stdout, stderr, status } = spawnSync("sh", ["-c", lines], {
      cwd,
      env,
      encoding: "utf8",
      maxBuffer: 1 << 28,
    });
    const read = (name) => [name, readFileSync(join(cwd, name), "utf8")];
    return { stdout, stderr, status, files: Object.fromEntries(readdirSync(cwd).map(read)) };
  });
}

/** What each of some programs prints, in a Python that has the package. */
export function inPython(programs) {
  const runner = `
import contextlib, io, json, sys
def printed(program):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(program, {})
    return output.getvalue().strip()
print(json.dumps([printed(program) for program in json.load(sys.stdin)]))`;
  const options = { input: JSON.stringify(programs), maxBuffer: 1 << 28 };
  return inEmptyFolder((cwd) =>
    JSON.parse(execFileSync("python", ["-W", "ignore", "-c", runner], { cwd, ...options })),
  );
}
