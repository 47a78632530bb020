import assert from "node:assert/strict";
import { test } from "node:test";
import { accept, closed, exported, hasPlies, importGame, newGame, open } from "./support.js";
import { centre, drag, play, shows, stands, type, visit } from "./support.js";

test("a game is played to mate, with castling, promotion and a takeback", async (t) => {
  const { page } = await open(t);
  await importGame(page, "7k/1P4pp/8/8/8/8/8/4K2R w K - 0 1");
  await stands(page, "b7, White pawn");
  await newGame(page, { side: "both", start: "here" });
  await drag(page, "e1", "g1");
  await stands(page, "f1, White rook");
  await play(page, "h6");
  await page.click("#takeback");
  await stands(page, "h7, Black pawn");
  await type(page, "Kg7");
  await shows(page, "#message", "Kg7 is not legal");
  await play(page, "Kg8");
  await type(page, "b8");
  await page.click("#promotions [value=R]");
  await shows(page, "#status", "1-0 · White mates");
  await page.waitForSelector("#board square.check");
});

test("the engine answers with either colour, advises, and accepts resignation", async (t) => {
  const { page } = await open(t);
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
  await page.click("#first");
  await page.click("#resign");
  await accept(page, "confirm");
  await shows(page, "#status", "1-0 · Black resigns");
  await page.click("#open-new");
  assert.deepEqual(
    [await page.inputValue("#side"), await page.inputValue("#time")],
    ["Black", "3+2"],
  );
});

test("a busy engine is asked again, and gives no advice meanwhile", async (t) => {
  const { page } = await open(t);
  await page.route("**/api/search", (route) => route.fulfill({ status: 429, body: "Busy." }));
  await play(page, "e4");
  await shows(page, "#message", "Busy. Trying again");
  assert.ok((await page.isDisabled("#hint")) && (await page.isDisabled("#threat")));
  await page.unroute("**/api/search");
  await hasPlies(page, 2);
});

test("a timed game outlives a server that is killed and started again", async (t) => {
  const { page, server } = await open(t);
  await newGame(page, { level: "0", time: "5+0" });
  await type(page, "e4");
  await hasPlies(page, 2);
  await server.kill();
  await shows(page, "#trouble", "The clocks are stopped");
  const stopped = await page.textContent("#bottom .clock");
  await page.click("#previous");
  await type(page, "Nf3");
  await page.waitForTimeout(1500);
  assert.equal(await page.textContent("#bottom .clock"), stopped);
  assert.match(await exported(page), /1\. e4/);
  await server.start();
  await page.waitForSelector("#bottom .clock.running");
  await type(page, "Nf3");
  await hasPlies(page, 4);
  assert.deepEqual(server.games(), [await exported(page)]);
});

test("a fallen flag is taken back with the clocks as they were", async (t) => {
  const { page } = await open(t);
  await importGame(page, '[CaponierEngine "Neither"] [TimeControl "2+0"] 1. e4 e5 *');
  await page.click("#resume");
  await shows(page, "#status", "White loses on time");
  await shows(page, "#bottom .clock", "0:00");
  await drag(page, "g1", "f3");
  await type(page, "Nf3");
  await shows(page, "#message", "The game is over");
  await shows(page, "#status", "White loses on time");
  await page.click("#takeback");
  await shows(page, "#bottom .clock.running", /[12]/);
  assert.equal(await page.locator("#moves .main").count(), 2);
});

test("a promotion by touch waits for its own tap, and can be cancelled", async (t) => {
  const phone = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };
  const { page } = await open(t, phone);
  await importGame(page, "7k/3P4/8/8/8/8/8/K7 w - - 0 1");
  await stands(page, "d7, White pawn");
  for (const choice of ["Cancel", "Knight"]) {
    await stands(page, "d7, White pawn");
    for (const name of ["d7", "d8"]) await page.touchscreen.tap(...(await centre(page, name)));
    await page.locator("#promotion-dialog").getByRole("button", { name: choice }).tap();
    await closed(page);
  }
  await stands(page, "d8, White knight");
  await visit(page, 1);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});

test("a position is set up by placing pieces", async (t) => {
  const { page } = await open(t);
  await newGame(page, { side: "both", start: "setup" });
  await page.click("#setup-clear");
  const place = async (letter, name) => {
    await page.click(`#palette [value="${letter}"]`);
    await page.mouse.click(...(await centre(page, name, "#setup-board")));
  };
  await place("K", "e1");
  await place("R", "h1");
  await accept(page, "setup");
  await shows(page, "#setup-dialog .error", "king");
  await place("k", "a8");
  await accept(page, "setup");
  await stands(page, "a8, Black king");
  assert.match(await exported(page), /k7\/8\/8\/8\/8\/8\/8\/4K2R w K - 0 1/);
});

test("a Chess960 position keeps its castling rights when it is changed by the keyboard", async (t) => {
  const { page } = await open(t);
  await importGame(page, '[Variant "Chess960"] [FEN "1k5r/8/8/8/8/8/8/1K2R2R w Eh - 0 1"] *');
  await stands(page, "b1, White king");
  await newGame(page, { side: "both", start: "setup" });
  await page.focus('#setup-board [data-square="e2"]');
  for (const key of ["ArrowLeft", "N"]) await page.keyboard.press(key);
  await accept(page, "setup");
  await stands(page, "d2, White knight");
  assert.match(await exported(page), /1k5r\/8\/8\/8\/8\/8\/3N4\/1K2R2R w Eh /);
});

test("a move is made by the keyboard, and the next is made ready while the engine thinks", async (t) => {
  const { page } = await open(t);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/api/search", (route) => held.then(() => route.continue()));
  await page.focus('#board [data-square="e2"]');
  for (const key of ["Enter", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await shows(page, "#status", "thinking");
  await drag(page, "g1", "f3");
  await page.waitForSelector("#board .current-premove");
  release();
  await stands(page, "f3, White knight");
});

test("with no move for the opponent there is no threat", async (t) => {
  const { page } = await open(t);
  await importGame(page, "k7/8/1Q6/8/8/8/8/4K3 w - - 0 1");
  await stands(page, "b6, White queen");
  await page.click("#threat");
  await shows(page, "#message", "No threat");
});
