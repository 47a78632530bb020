import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { SCHOLARS_MATE, binary, newContext, newFolder, shows } from "./support.js";

test("the HTML report is one file with a board, a graph and the file's arrows", async (t) => {
  const report = join(newFolder(t), "report.html");
  const input = SCHOLARS_MATE.replace("Nf6", "Nf6 { [%cal Rh5f7] }");
  execFileSync(binary, ["review", "-", "--nodes", "3000", "--html", report], {
    input,
    stdio: "pipe",
  });
  const page = await (await newContext(t, { offline: true })).newPage();
  page.on("pageerror", assert.fail);
  await page.goto(`${pathToFileURL(report)}#game-1-6`);
  await shows(page, ".controls", "Nf6??");
  await page.locator(".cg-shapes line").waitFor({ state: "attached" });
  assert.equal(await page.locator("cg-board piece").count(), 32);
  assert.ok((await page.locator(".graph circle").count()) > 0);
});
