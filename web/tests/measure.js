// For the benchmark: `node measure.js SITE [PROBLEM KEY=VALUE...]`, in a browser that has never seen the site.
// It prints the site's compressed bytes, or else the problem's count, and then the seconds until that was shown.
// A VALUE of `@FILE` is that file's text.

import { readFileSync } from "node:fs";
import { settled, textOf, viewer, visit } from "./site.js";

/** From the press of Count until the answer. */
function timedCount() {
  const started = performance.now();
  document.querySelector("#verbs [name=count]").click();
  return new Promise((resolve) => {
    const isReady = () =>
      document.body.dataset.state === "ready" && resolve(performance.now() - started);
    new MutationObserver(isReady).observe(document.body, { attributes: true });
  });
}

const [folder, family, ...fields] = process.argv.slice(2);
const site = await visit({ site: folder });
try {
  const page = await site.open();
  await viewer(page);
  // The page's clock starts with its loading.
  let [answer, milliseconds] = [site.bytes, await page.evaluate(() => performance.now())];
  if (family) {
    await page.selectOption("#family", family);
    await settled(page);
    for (const [, key, value] of fields.map((field) => field.match(/(.*?)=(.*)/su))) {
      const text = value[0] === "@" ? readFileSync(value.slice(1), "utf8") : value;
      await page.locator(`#fields [name=${key}]`).evaluate((control, text) => {
        Object.assign(control, { value: text, checked: text === "yes" });
        control.dispatchEvent(new Event("input"));
      }, text);
    }
    milliseconds = await page.evaluate(timedCount);
    answer = (await textOf(page, "#output")) || (await settled(page));
  }
  if (page.faults.length > 0) throw new Error(page.faults.join("\n"));
  console.log(answer, milliseconds / 1000);
} finally {
  await site.close();
}
