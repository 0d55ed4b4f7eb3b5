// For the benchmark: how long a page takes to open and to scrub. Usage: node measure.js FILE

import { launch, open } from "./session.js";

const JUMPS = 100;

/** The seconds from each move of the scrubber until its frame has been drawn, in rising order. */
async function scrub(jumps) {
  const scrubber = document.getElementById("scrubber");
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const seconds = [];
  for (let jump = 1; jump <= jumps; jump++) {
    const started = performance.now();
    scrubber.value = Math.floor((scrubber.max * jump) / jumps);
    scrubber.dispatchEvent(new Event("input"));
    await drawn();
    seconds.push((performance.now() - started) / 1000);
  }
  return seconds.sort((a, b) => a - b);
}

const browser = await launch();
try {
  const { page, faults } = await open(browser, process.argv[2]);
  // The page's clock starts with its loading.
  const opening = await page.evaluate(() => performance.now() / 1000);
  const folded = await page.evaluate(scrub, JUMPS);
  await page.selectOption("#folding", "none");
  await page.click("#tree-fit");
  const unfolded = await page.evaluate(scrub, JUMPS);
  if (faults.length > 0) throw new Error(faults.join("\n"));
  const events = Number(await page.getAttribute("#scrubber", "max"));
  const slow = (seconds) => seconds[0.95 * JUMPS - 1];
  console.log(JSON.stringify({ events, opening, folded: slow(folded), unfolded: slow(unfolded) }));
} finally {
  await browser.close();
}
