// Drives the page in Chromium. CAPONIER names the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { execSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const binary = process.env.CAPONIER ?? "../../target/release/caponier";
let server, address, browser;

before(async () => {
  server = spawn(binary, ["play", "--port", "0", "--no-open"]);
  address = String((await once(server.stdout, "data"))[0]).match(/http\S+/)[0];
  const executablePath = process.env.CHROMIUM ?? String(execSync("command -v chromium")).trim();
  browser = await chromium.launch({ executablePath });
});

after(async () => {
  await browser?.close();
  server.kill();
});

async function open(context = browser) {
  const page = await context.newPage();
  page.on("pageerror", assert.fail);
  await page.goto(address);
  await page.waitForSelector(".square");
  return page;
}

const square = (page, name) => page.locator(`[data-square="${name}"]`);
const shows = (page, id, text) => page.locator(id).filter({ hasText: text }).waitFor();
const stands = (page, label) => page.getByLabel(label, { exact: true }).waitFor();
const hasPlies = (page, count) =>
  page.waitForFunction((n) => document.querySelectorAll("#moves button").length === n, count);

async function newGame(page, choices) {
  await page.click("#open-new");
  for (const [id, value] of Object.entries(choices)) await page.selectOption(`#${id}`, value);
  await Promise.all([page.waitForResponse("**/api/view"), page.click("button[value=start]")]);
}

async function importText(page, text) {
  await page.click("#open-transfer");
  await page.fill("#pasted", text);
  await page.click("#import");
}

async function type(page, move) {
  await page.fill("#typed", move);
  await page.press("#typed", "Enter");
}

test("a game is played to mate, with castling, promotion and a takeback", async () => {
  const page = await open();
  await importText(page, "7k/1P4pp/8/8/8/8/8/4K2R w K - 0 1");
  await stands(page, "b7, White pawn");
  await square(page, "e1").dragTo(square(page, "g1"));
  await stands(page, "f1, White rook");
  await type(page, "h6");
  await hasPlies(page, 2);
  await page.click("#takeback");
  await stands(page, "h7, Black pawn");
  await type(page, "Kg7");
  await shows(page, "#message", "Kg7 is not legal");
  await type(page, "Kg8");
  await hasPlies(page, 2);
  await square(page, "b7").click();
  assert.equal(await page.locator(".target").count(), 1);
  await square(page, "b8").click();
  await page.getByLabel("Rook", { exact: true }).click();
  await shows(page, "#status", "1-0 · White mates");
  assert.equal(await page.locator(".check").getAttribute("data-square"), "g8");
});

test("the engine answers with either colour, advises, and accepts resignation", async () => {
  const page = await open();
  await type(page, "e4");
  await hasPlies(page, 2);
  await page.click("#hint");
  await shows(page, "#message", "Try ");
  await page.click("#takeback");
  await hasPlies(page, 0);
  await newGame(page, { side: "Black", start: "chess960", level: "0", time: "3+2" });
  await hasPlies(page, 1);
  await shows(page, "#bottom .clock.running", "2:5");
  await page.click("#threat");
  await shows(page, "#message", "free move");
  await page.click("#resign");
  await shows(page, "#status", "1-0 · Black resigns");
});

test("a PGN is imported as text, reviewed, analysed and kept across a reload", async () => {
  const page = await open();
  await importText(page, "1. e4 Nf9");
  await shows(page, "#import-error", "Black's move 1");
  await page.fill("#pasted", '[White "<img src=x>"]\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0');
  await page.click("#import");
  await shows(page, "#bottom .name", "<img src=x>");
  await page.click("#review");
  await page.click('#moves button:text("Nf6??")');
  await shows(page, "#remark", "allows mate in 1");
  await page.keyboard.press("ArrowLeft");
  await stands(page, "g8, Black knight");
  await page.click("#analyse");
  await page.locator("#lines p").nth(2).waitFor();
  await page.reload();
  await hasPlies(page, 7);
  assert.equal(await page.locator("img").count(), 0);
});

test("a saved game of version 1 opens, and two tabs keep their own games", async () => {
  const context = await browser.newContext();
  const first = await open(context);
  await first.evaluate(
    (text) => localStorage.setItem("caponier-game", text),
    readFileSync("../samples/saved-game-v1.json", "utf8"),
  );
  await first.reload();
  await shows(first, "#opening", "Sicilian Defence");
  assert.equal(await first.textContent("#bottom"), "Caponier, level 72:05");
  await first.click("#flip");
  const second = await open(context);
  await newGame(second, { side: "both" });
  await hasPlies(second, 0);
  await first.reload();
  await hasPlies(first, 2);
});

/** Resolves as soon as the headers are in. */
function post(route, body, headers = {}) {
  const options = {
    method: "POST",
    agent: false,
    headers: { "content-type": "application/json", ...headers },
  };
  return new Promise((resolve, reject) =>
    request(`${address}api/${route}`, options, resolve).on("error", reject).end(body),
  );
}

test("the server refuses other sites, bad input and a port in use", async () => {
  const status = async (...parts) => (await post(...parts)).resume().statusCode;
  assert.equal(await status("chess960", ""), 200);
  assert.equal(await status("chess960", "", { origin: "http://example.com" }), 403);
  assert.equal(await status("chess960", "", { host: "example.com" }), 403);
  assert.equal(await status("view", "{"), 400);
  assert.equal(await status("view", '{"game":{"moves":["e2e5"]},"ply":0}'), 400);
  assert.equal(await status("search", '{"game":{},"purpose":"move","level":99}'), 400);
  assert.equal(await status("import", " ".repeat(2 ** 20 + 1)), 413);
  assert.match(
    String(spawnSync(binary, ["play", "--no-open", "--port", new URL(address).port]).stderr),
    /choose another/,
  );
});

test("searches are limited, and end when their page goes away", { timeout: 60_000 }, async () => {
  const analyse = () => post("search", '{"game":{},"purpose":"analysis"}');
  const held = [];
  while (held.at(-1)?.statusCode !== 429) assert.ok(held.push(await analyse()) <= 7);
  for (const response of held) response.destroy();
  let next = await analyse();
  while (next.statusCode === 429) next = await analyse();
  assert.equal(next.statusCode, 200);
  next.destroy();
});
