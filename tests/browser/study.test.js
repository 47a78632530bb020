import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { SCHOLARS_MATE, accept, exported, hasPlies, importGame, open, openTab } from "./support.js";
import { centre, drag, paste, play, review, shows, stands, type, visit } from "./support.js";

const mainLine = (page) =>
  page.$$eval("#moves .main", (moves) =>
    moves.map((move) => move.textContent.replace(/[?!]/g, "")),
  );
const hasArrows = (page, count) =>
  page.waitForFunction(
    (n) => document.querySelectorAll("#board .cg-shapes line").length === n,
    count,
  );
const oneLine = (text) => text.replace(/\s+/g, " ");

test("a Lichess export comes back whole after a variation and a review", async (t) => {
  const { page } = await open(t);
  const source = readFileSync("../samples/lichess-style.pgn", "utf8");
  const clocks = (text) => oneLine(text).match(/%clk [\d:]+/g);
  await importGame(page, source);
  await hasPlies(page, clocks(source).length);
  const moves = await mainLine(page);
  await page.click("#first");
  await play(page, "Na3");
  await review(page);
  await page.reload();
  await page.waitForSelector("#report");
  const result = await exported(page);
  assert.deepEqual(await mainLine(page), moves);
  assert.deepEqual(clocks(result), clocks(source));
  for (const tag of source.match(/^\[.*/gm)) assert.ok(result.includes(tag), tag);
  assert.match(oneLine(result), /\( 1\. Na3 \).*%eval/);
  assert.equal(result.trim().split(/\s/).at(-1), source.trim().split(/\s/).at(-1));
});

test("comments and variations are shown as text, edited, promoted and undone", async (t) => {
  const { page } = await open(t);
  await paste(page, "1. e4 Nf9");
  await shows(page, "#import-error", "Nf9");
  await page.setInputFiles("#file", {
    name: "a.pgn",
    mimeType: "text/plain",
    buffer: Buffer.from("1. d4 *"),
  });
  await page.fill(
    "#pasted",
    '[White "<img src=x>"]\n1. e4 { <img src=y> } e5 (1... c5 2. Nf3) 1-0',
  );
  await page.click("#import");
  await shows(page, "#bottom .name", "<img src=x>");
  await shows(page, "#moves .comment", "<img src=y>");
  await visit(page, 3);
  await page.click("#comment");
  await page.fill("#comment-text", "Sharper");
  await page.selectOption("#comment-mark", "5");
  await accept(page, "comment");
  await page.click("#promote");
  await accept(page, "confirm");
  await hasPlies(page, 3);
  await page.click("#delete");
  await hasPlies(page, 2);
  await page.click("#undo");
  await hasPlies(page, 3);
  assert.match(oneLine(await exported(page)), /c5 \$5 \{ Sharper \} \( 1\.\.\. e5 \) 2\. Nf3 \*/);
  assert.equal(await page.locator("img").count(), 0);
});

test("the lines of a review and of the engine can be stepped through", async (t) => {
  const { page } = await open(t);
  await importGame(page, SCHOLARS_MATE);
  await hasPlies(page, 7);
  await review(page);
  await visit(page, 5);
  await hasArrows(page, 2);
  await page.click("#next-mistake");
  await shows(page, "#remark", "allows mate in 1");
  await hasArrows(page, 0);
  await page.click("#better");
  await stands(page, "g8, Black knight");
  await page.click("#first");
  await page.click("#analyse");
  await page.locator("#lines p").nth(2).waitFor();
  await page.locator("#lines button").first().dispatchEvent("pointerdown");
  await shows(page, "#status", "An engine's line");
});

test("a round of practice refutes a wrong move, and asks it again", async (t) => {
  const { page } = await open(t);
  await importGame(page, SCHOLARS_MATE);
  await page.click("#open-library");
  await page.click('#review-all:text("Review 1 game")');
  await page.locator("#games small").filter({ hasText: "reviewed" }).waitFor({ timeout: 120_000 });
  await page.click("#coach-tab");
  await page.selectOption("#student", "Bob");
  await shows(page, "#summary", "1 reviewed game");
  await page.click("#practise");
  await shows(page, "#remark", "Find a better move for Black");
  await hasPlies(page, 0);
  await type(page, "a6");
  await stands(page, "f7, White queen");
  await page.click("#try-again");
  for (const move of ["g6", "Qe7"]) {
    await shows(page, "#remark", "Find a better move");
    await type(page, move);
    await shows(page, "#remark", `Right: ${move}`);
    await page.click("#next-exercise");
  }
  await shows(page, "#message", "You solved 0 of 1");
});

test("a deletion asks first, and is undone and redone after reloads and in another tab", async (t) => {
  const { page, context, server } = await open(t);
  await importGame(page, SCHOLARS_MATE);
  await visit(page, 3);
  await page.dblclick("#delete", { delay: 120 });
  await accept(page, "confirm");
  await hasPlies(page, 2);
  await page.reload();
  await page.click("#undo");
  await hasPlies(page, 7);
  await page.reload();
  await page.click("#redo");
  await hasPlies(page, 2);
  await page.close();
  const other = await openTab(context, server);
  await other.keyboard.press("Control+z");
  await shows(other, "#status", "1-0 · White mates");
});

test("arrows are shown, drawn and saved, and the keyboard goes into a variation", async (t) => {
  const { page } = await open(t);
  await importGame(page, "1. e4 e5 (1... c5 $9 { One\nTwo [%cal Gg1f3] [%csl Rd5] }) *");
  await hasPlies(page, 2);
  await page.keyboard.press("Shift+ArrowDown");
  await shows(page, "#spoken", "1... c5. In a variation");
  await hasArrows(page, 1);
  assert.match(await page.innerText("#moves"), /c5 ✗\s*One\nTwo/);
  await page.mouse.click(...(await centre(page, "a5")));
  await drag(page, "d2", "d4", "#board", "right");
  await page.waitForSelector("#undo:enabled");
  await hasArrows(page, 2);
  assert.match(await exported(page), /\[%csl Rd5\]\[%cal Gg1f3,Gd2d4\]/);
});
