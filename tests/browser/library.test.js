import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { SCHOLARS_MATE, hasPlies, importGame, newGame, open, openTab } from "./support.js";
import { paste, play, shows, type } from "./support.js";

const hasGames = (page, count) =>
  page.waitForFunction((n) => document.querySelectorAll("#games li").length === n, count);

test("a file of many games becomes a list, beside the game in play", async (t) => {
  const { page } = await open(t);
  await newGame(page, { side: "both" });
  await play(page, "d4");
  const games = Array.from({ length: 30 }, (_, n) => `[White "No${n}"]\n\n1. e4 c5 0-1\n`);
  await paste(page, ['[White "Bad"]\n\n1. e5 *\n', ...games, SCHOLARS_MATE].join("\n"));
  await shows(page, "#library-notice", "Imported 31 games. 1 game could not be read.");
  await shows(page, "#faults", "e5");
  await hasGames(page, 32);
  await page.fill("#words", "sicilian no2");
  await hasGames(page, 11);
  await page.fill("#words", "");
  await page.selectOption("#result", "1-0");
  await hasGames(page, 1);
  await page.click("#games .remove");
  await hasGames(page, 0);
  await page.click("#library-notice button");
  await page.click("#games .entry");
  await hasPlies(page, 7);
});

test("the games of two tabs are there after a restart on another port", async (t) => {
  const { page, context, server } = await open(t);
  const second = await openTab(context, server);
  for (const [tab, move] of [
    [page, "e4"],
    [second, "d4"],
  ]) {
    await newGame(tab, { side: "both" });
    await play(tab, move);
    await tab.close();
  }
  await server.kill();
  await server.start("0");
  const third = await openTab(context, server);
  await shows(third, "#moves .main", "d4");
  await third.click("#open-library");
  await hasGames(third, 2);
});

test("two tabs on one game follow each other, and a clash keeps both changes", async (t) => {
  const { page, context, server } = await open(t);
  await importGame(page, "1. e4 *");
  await hasPlies(page, 1);
  const second = await openTab(context, server);
  await play(page, "e5");
  await hasPlies(second, 2);
  // The second tab must not hear of the next change before it makes its own.
  await second.route("**/api/library/revision", (route) => route.fulfill({ json: null }));
  await play(page, "Nf3");
  await type(second, "f4");
  await shows(second, "#message", "Both versions are in the library");
  const lastMoves = server.games().map((text) => text.match(/2\. (\w+)/)[1]);
  assert.deepEqual(lastMoves.sort(), ["Nf3", "f4"]);
});

test("a browser's saved game of version 1 is taken into the library", async (t) => {
  const { page, server } = await open(t);
  await page.evaluate(
    (text) => localStorage.setItem("caponier-game", text),
    readFileSync("../samples/saved-game-v1.json", "utf8"),
  );
  await page.reload();
  await shows(page, "#opening", "Sicilian Defense");
  assert.equal(await page.textContent("#bottom"), "Caponier, level 72:05");
  await page.reload();
  await hasPlies(page, 2);
  assert.equal(server.games().length, 1);
});
