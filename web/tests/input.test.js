// Drawing, typing, files and links.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { ask, count, inShell, link, settled, textOf, viewer, visit } from "./site.js";

const site = await visit();
after(() => site.close());

const cell = (page, row, column) =>
  page.locator(`.cells [aria-label^="row ${row}, column ${column}:"]`);
const tool = (page, name) => page.locator(".painter").getByRole("button", { name, exact: true });
const OPEN = "S..\n...\n..G\n";

test("walls are drawn by a drag, and the start, the size and the text follow", async () => {
  const page = await site.open(link("count", "maze", { maze: OPEN }));
  assert.equal(await count(page), "12");
  await cell(page, 1, 0).hover();
  await page.mouse.down();
  await cell(page, 1, 1).hover();
  await page.mouse.up();
  assert.equal(await page.inputValue("[name=maze]"), "S..\n##.\n..G\n");
  assert.ok(await page.isVisible("#answer.stale"));
  assert.equal(await count(page), "1");
  await cell(page, 1, 1).click();
  await tool(page, "Start").click();
  await cell(page, 0, 2).click();
  await tool(page, "+ column").click();
  assert.equal(await page.inputValue("[name=maze]"), "..S.\n#...\n..G.\n");
  await page.fill("[name=maze]", "S#\n.G");
  assert.match(await cell(page, 0, 1).getAttribute("aria-label"), /wall/u);
  await page.fill("[name=maze]", "0 1\n0 0");
  assert.ok(await page.isHidden(".painter"));
  assert.equal(await count(page), "1");
  assert.deepEqual(page.faults, []);
});

test("queens, boards and clues are put on their squares", async () => {
  const page = await site.open();
  await cell(page, 0, 1).click();
  assert.equal(await count(page), "1");
  await page.click("#gallery >> text=Rooks");
  await tool(page, "Clear").click();
  await cell(page, 3, 3).click();
  assert.equal(await count(page), "18");
  await page.click("#gallery >> text=A sudoku");
  await tool(page, "Empty 4x4").click();
  await cell(page, 0, 0).click();
  for (const key of ["1", "ArrowRight", "x", "ArrowDown", "3", "2"]) await page.keyboard.press(key);
  assert.equal(await page.inputValue("[name=puzzle]"), "1...\n.2..\n....\n....\n");
  assert.equal(await count(page), "24");
  await page.click("#gallery >> text=A grid fill");
  await cell(page, 1, 1).fill("1");
  assert.equal(await count(page), "2");
  assert.deepEqual(page.faults, []);
});

test("a file is read as the command reads it, whether opened or dropped", async () => {
  const page = await site.open(link("count", "graph", { graph: "a b\n", from: "a", to: "c" }));
  const edges = "a b\r\nb c\r\na c\r\n";
  const files = [
    ["roads.txt", Buffer.from(`\ufeff${edges}`, "utf16le"), "2"],
    ["roads.adjlist.gz", gzipSync("a b c d\nb c d\nd c\n"), "5"],
    ["long.txt", Buffer.from(`${"# A remark\n".repeat(30_000)}a c\n`), "1"],
  ];
  for (const [name, buffer, routes] of files) {
    await page.setInputFiles("input[type=file]", { name, buffer, mimeType: "text/plain" });
    await page.waitForSelector(`#status:has-text("Opened ${name}")`);
    assert.equal(await count(page), routes, name);
  }
  await page.click("#share");
  assert.match(await textOf(page, "#notice"), /too large for a link/u);
  assert.equal(new URL(page.url()).hash, "");

  const drop = async (bytes) => {
    const dataTransfer = await page.evaluateHandle(
      (bytes) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], "dropped.txt"));
        return transfer;
      },
      [...bytes],
    );
    await page.dispatchEvent("#result", "drop", { dataTransfer });
    return settled(page);
  };
  await drop(Buffer.from(edges));
  assert.equal(await drop([0x61, 0x20, 0xe9, 0x0a]), "The file was not opened.");
  assert.match(await textOf(page, "#error"), /^dropped\.txt: .*UTF-8/u);
  assert.equal(await count(page), "2");
  assert.deepEqual(page.faults, []);
});

test("bad input gets the command's message at its place", async () => {
  const cases = [
    ["maze", { maze: "0 0\n0 x\n0 0\n" }, "maze", "0 x"],
    ["pack", { board: "##\n##\n", pieces: "AA\nB?\n" }, "pieces", "B?"],
    ["equation", { equations: "A < B\n  A + * B = C" }, "equations", "*"],
    ["equation", { equations: "A < B", digits: "9..x" }, "digits"],
    ["fill", { grid: ". .\n", rule: "a < $" }, "rule", "$"],
    ["queens", { size: "many" }, "size"],
    ["queens", { size: "4", given: "0,1 9,9" }, "given"],
    ["knight", { size: "5x5", from: "7,7" }, "from"],
    ["graph", { graph: "a b\n", from: "a", to: "z" }, "to"],
    ["rooks", { board: "##\n##\n", k: "-" }, "k"],
  ];
  for (const [family, values, name, selected] of cases) {
    const page = await site.open(link("solve", family, values));
    await settled(page);
    const message = await textOf(page, `.field:has([name=${name}][aria-invalid]) #error`);
    const { stderr } = inShell(await textOf(page, "#command"));
    assert.ok(message && stderr.includes(message), `${name}: ${message}\n${stderr}`);
    const selection = () =>
      document.activeElement.value.slice(
        document.activeElement.selectionStart,
        document.activeElement.selectionEnd,
      );
    if (selected) assert.equal(await page.evaluate(selection), selected);
    assert.equal(await page.inputValue(`[name=${name}]`), values[name]);
    assert.deepEqual(page.faults, []);
    await page.close();
  }
});

test("the address holds the problem, the verb and a sample's seed", async () => {
  const page = await site.open();
  await page.click("#gallery >> text=A letter equation");
  await page.fill("[name=equations]", "AB + C = DE\nA % 2 = 1");
  await page.check("[name=leading-zeros]");
  await ask(page, "sample");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.click("#share");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  const shared = await site.open(copied.replace(site.address, ""));
  await settled(shared);
  for (const part of ["#command", "#output"])
    assert.equal(await textOf(shared, part), await textOf(page, part));
  await page.click("#gallery >> text=A maze");
  await page.goBack();
  await page.waitForSelector("[name=leading-zeros]:checked");
  await page.fill("[name=equations]", "A < B");
  await page.waitForURL(/A\+%3C\+B/u);
});

test("a link's text stays text", async () => {
  const markup = "<img/src=x/onerror=alert(1)></script></text>";
  const page = await site.open(link("trace", "permutations", { items: `${markup} b` }));
  page.on("dialog", () => page.faults.push("a dialog"));
  const frame = await viewer(page);
  await frame.locator("#forward").click();
  assert.ok((await frame.locator("#caption").textContent()).includes(markup));
  for (const verb of ["solve", "marginals"]) {
    await ask(page, verb);
    assert.ok((await textOf(page, "#output")).includes(markup));
    await page.locator("#answer img").evaluate((image) => image.decode());
  }
  await page.fill("[name=k]", markup);
  await ask(page, "count");
  assert.ok((await textOf(page, "#error")).includes(markup));
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual(page.faults, []);
});

test("a huge or broken link is refused, and nothing of it is run", async () => {
  const whole = link("count", "maze", { maze: OPEN });
  const links = [
    [link("count", "maze", { maze: ".".repeat(100_000) }), /over 32000 characters/u],
    [whole.slice(0, -12), /end is missing/u],
    [whole.replace("%0A", "%E9"), /damaged/u],
    [whole.replace("&end", "&maze=S&end"), /twice/u],
    [link("count", "constructor", {}), /"problem"/u],
    [link("merge", "queens", { size: 4 }), /"verb"/u],
    [link("count", "queens", { size: 4, checkpoint: "a" }), /"checkpoint"/u],
    [link("count", "queens", { size: "4\n5" }), /"size"/u],
    [link("count", "maze", { maze: "\u001b" }), /"maze"/u],
    [link("count", "maze", { maze: OPEN, ending: "a;b" }), /"ending"/u],
    [link("sample", "queens", { size: 4, seed: "1 --json" }), /"seed"/u],
  ];
  for (const [address, cause] of links) {
    const page = await site.open(address);
    assert.match(await page.textContent("#notice:not(:empty)"), cause);
    assert.equal(await textOf(page, "#answer"), "");
    assert.equal(await count(page), "2");
    assert.deepEqual(page.faults, []);
    await page.close();
  }
});
