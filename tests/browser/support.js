// Starts servers and drives the page in Chromium. CAPONIER names the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const binary = process.env.CAPONIER ?? "../../target/release/caponier";
export const SCHOLARS_MATE =
  '[White "Ann"]\n[Black "Bob"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n';

let browser;
after(() => browser?.close());

export function newFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "caponier-"));
  t.after(() => rmSync(folder, { recursive: true, maxRetries: 3 }));
  return folder;
}

/** A server with an empty library and a secret of its own, for the length of test `t`. */
export async function serve(t) {
  t.after(() => server.kill());
  const [library, env] = [newFolder(t), { ...process.env, XDG_DATA_HOME: newFolder(t) }];
  let child;
  const server = {
    library,
    async start(port = server.port) {
      child = spawn(binary, ["play", "--no-open", "--port", port, "--library", library], { env });
      server.address = String((await once(child.stdout, "data"))[0]).match(/http\S+/)[0];
      const { port: chosen, origin, searchParams } = new URL(server.address);
      Object.assign(server, { port: chosen, origin, token: searchParams.get("token") });
    },
    kill: () => child.kill("SIGKILL") && once(child, "exit"),
    games: () =>
      readdirSync(library)
        .filter((name) => name.endsWith(".pgn"))
        .map((name) => readFileSync(join(library, name), "utf8")),
  };
  await server.start("0");
  return server;
}

export async function newContext(t, options) {
  const executablePath = process.env.CHROMIUM ?? String(execSync("command -v chromium")).trim();
  browser ??= await chromium.launch({ executablePath });
  const context = await browser.newContext(options);
  t.after(() => context.close());
  return context;
}

export async function openTab(context, server) {
  const page = await context.newPage();
  page.on("pageerror", assert.fail);
  await page.goto(server.address);
  await page.waitForSelector("#board piece");
  return page;
}

export async function open(t, options) {
  const [server, context] = [await serve(t), await newContext(t, options)];
  return { server, context, page: await openTab(context, server) };
}

export async function centre(page, name, board = "#board") {
  const { x, y, width } = await page.locator(`${board} [data-square="${name}"]`).boundingBox();
  return [x + width / 2, y + width / 2];
}

export async function drag(page, from, to, board = "#board", button = "left") {
  await page.mouse.move(...(await centre(page, from, board)));
  await page.mouse.down({ button });
  await page.mouse.move(...(await centre(page, to, board)), { steps: 4 });
  // Chessground follows the pointer once a frame.
  await page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
  await page.mouse.up({ button });
}

export const hasGames = (page, count) =>
  page.waitForFunction((n) => document.querySelectorAll("#games li").length === n, count);
export const shows = (page, id, text) => page.locator(id).filter({ hasText: text }).waitFor();
export const stands = (page, label) =>
  page.locator("#board").getByLabel(label, { exact: true }).waitFor();
export const hasPlies = (page, count) =>
  page.waitForFunction((n) => document.querySelectorAll("#moves .main").length === n, count);
export const closed = (page) => page.locator("dialog[open]").waitFor({ state: "detached" });
export const accept = (page, dialog) => page.click(`#${dialog}-dialog button[value=ok]`);

export async function visit(page, node) {
  await page.click(`#moves [data-node="${node}"]`);
  await page.waitForSelector(`#moves [data-node="${node}"][aria-current]`);
}

export async function newGame(page, choices) {
  await page.click("#open-new");
  for (const [id, value] of Object.entries(choices)) await page.selectOption(`#${id}`, value);
  await accept(page, "new");
  if (choices.start !== "setup") await closed(page);
}

export async function paste(page, text) {
  await page.click("#open-transfer");
  await page.fill("#pasted", text);
  await page.click("#import");
}

export async function importGame(page, text) {
  await Promise.all([page.waitForResponse("**/api/study/open"), paste(page, text)]);
  await closed(page);
}

export async function exported(page) {
  await page.click("#open-transfer");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  await page.keyboard.press("Escape");
  return readFileSync(await download.path(), "utf8");
}

export async function type(page, move) {
  await page.fill("#typed", move);
  await page.press("#typed", "Enter");
}

/** Types a move, and waits until the board has it. */
export async function play(page, move) {
  await type(page, move);
  await shows(page, "#moves [aria-current]", move);
}

export async function review(page) {
  await page.click("#review");
  await page.locator("#report").waitFor({ timeout: 120_000 });
}
