import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SCHOLARS_MATE, hasPlies, importGame, newGame, open, openTab } from "./support.js";
import { accept, hasGames, paste, play, shows, type } from "./support.js";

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

test("an export comes back as the same games, and another copy only adds its notes", async (t) => {
  const { page, server } = await open(t);
  const rounds = [3, 1, 2].map(
    (n) =>
      `[Event "Cup"] [Round "${n}"] [White "Müller"] [Black "No${n}"] [Date "2025.0${n}.01"] 1. e4 1-0`,
  );
  await paste(page, rounds.join("\n\n"));
  await hasGames(page, 3);
  assert.deepEqual(
    (await page.textContent("#games")).match(/Cup, round \d/g),
    [3, 1, 2].map((n) => `Cup, round ${n}`),
  );
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#export-all")]);
  await page.fill("#exact-name", "muller");
  await page.fill("#from", "2025-02-01");
  await hasGames(page, 2);
  await page.click("#close-library");
  const again = readFileSync(await download.path(), "utf8")
    .replace("e4", "e4 { Bold }")
    .replaceAll("Müller", "MULLER");
  await paste(page, again);
  await shows(
    page,
    "#library-notice",
    "Imported 0 games. The library already had 3 games of the file. New notes or moves were added to 1.",
  );
  assert.deepEqual(
    server.games().map((text) => text.includes("Bold")),
    [true, false, false],
  );
});

test("a double click deletes one game, and deleted games come back after a reload", async (t) => {
  const { page, server } = await open(t);
  await paste(page, ["e4", "d4", "c4"].map((move) => `1. ${move} 1-0`).join("\n\n"));
  await hasGames(page, 3);
  await page.dblclick("#games .remove", { delay: 120 });
  await hasGames(page, 2);
  await page.check("#select-all");
  await page.click("#relocate");
  await accept(page, "confirm");
  await hasGames(page, 0);
  await page.reload();
  await page.click("#open-library");
  await page.click("#deleted-tab");
  await hasGames(page, 3);
  await page.check("#games input");
  await page.click('#relocate:text("Restore 1")');
  await hasGames(page, 2);
  assert.match(server.games().join(), /1\. e4/);
});

test(
  "a review of many games outlives its page and its server, and can be stopped",
  { timeout: 240_000 },
  async (t) => {
    const { page, context, server } = await open(t);
    const games = Array.from({ length: 40 }, (_, n) => SCHOLARS_MATE.replace("Bob", `No${n}`));
    const reviewed = () => server.games().filter((text) => text.includes("%caponier")).length;
    const reaches = async (count) => {
      while (reviewed() < count) await new Promise((resolve) => setTimeout(resolve, 50));
    };
    await paste(page, games.join("\n"));
    await page.click('#review-all:text("Review 40 games")');
    await shows(page, "#bulk-text", "of 40 games");
    await page.close();
    await reaches(reviewed() + 1);
    await server.kill();
    const before = reviewed();
    await server.start();
    await reaches(before + 1);
    const later = await openTab(context, { address: server.origin });
    await later.click("#open-library");
    await shows(later, "#bulk-text", /Reviewed [1-9]\d? of 40 games/);
    await later.click("#stop-reviews");
    await later.locator("#bulk-review").waitFor({ state: "hidden" });
    await server.kill();
    assert.ok(reviewed() < 40 && !existsSync(join(server.library, "reviews.json")));
  },
);
