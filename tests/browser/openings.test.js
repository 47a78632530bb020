import assert from "node:assert/strict";
import { test } from "node:test";
import { closed, drag, hasGames, open, paste, shows, stands, type } from "./support.js";

const game = (white, black, moves) => `[White "${white}"]\n[Black "${black}"]\n\n${moves}\n\n`;
const GAMES = [
  game("Ann", "A", "1. d4 d5 2. Nf3 Nf6 1-0"),
  game("Ann", "B", "1. Nf3 d5 2. d4 Nf6 1-0"),
  game("Ann", "C", "1. d4 d5 2. c4 1-0"),
  ...["D", "E", "F"].map((name) => game("Ann", name, "1. e4 e5 2. Ba6 bxa6 0-1")),
  game("G", "Ann", "1. e4 c5 1/2-1/2"),
].join("");

async function asAnn(t) {
  const { page } = await open(t);
  await paste(page, GAMES);
  await shows(page, "#who", "Are you Ann?");
  await page.click("#who .primary");
  await page.click("#openings-tab");
  await shows(page, "#tree-games", "6 games, 50%");
  return page;
}

test("the tree joins transpositions, judges moves, and leads to its games", async (t) => {
  const page = await asAnn(t);
  await page.click('#tree [data-uci="g1f3"] .branch');
  await page.click('#tree [data-uci="d7d5"] .branch');
  await shows(page, "#tree-line", "d5");
  await drag(page, "d2", "d4", "#tree-board");
  await shows(page, "#tree-games", "2 games, 100%");
  await shows(page, "#costliest", "1. e4 e5 2. Ba6");
  await page.click("#costliest button");
  await page.click('#tree-line button:text("e5")');
  await shows(page, '#tree [data-uci="f1a6"] .verdict', "?? try");
  await page.click('#tree [data-uci="f1a6"] .link');
  await hasGames(page, 3);
  await page.click("#openings-tab");
  await page.click("#as-Black");
  await shows(page, "#tree-games", "1 game, 50%");
  await page.click("#tree-games");
  await hasGames(page, 1);
  await page.click("#games .entry");
  await shows(page, "#bottom .name", "Ann");
});

test("a repertoire shows where it was left and what it lacks, and is practised", async (t) => {
  const page = await asAnn(t);
  const buffer = Buffer.from('[ChapterName "Queen\'s pawn"]\n1. d4 d5 (1... f5 2. g3) 2. c4 *');
  await page.setInputFiles("#repertoire-file", {
    name: "study.pgn",
    mimeType: "text/plain",
    buffer,
  });
  await shows(page, "#departures", "The player left it with 2. Nf3; it has c4.");
  await shows(page, "#tree-prepared", "d4");
  assert.match(await page.textContent("#tree-games"), /^6 games/);
  await page.click("#practise-repertoire");
  await closed(page);
  await shows(page, "#remark", "Play your repertoire's move for White");
  await type(page, "e4");
  await shows(page, "#remark", "e4 is not in your repertoire");
  await page.click("#reveal");
  await shows(page, "#remark", "Your repertoire has d4");
  await page.dblclick("#next-exercise");
  await stands(page, "d5, Black pawn");
  await type(page, "c4");
  await shows(page, "#remark", "Right: c4");
  assert.equal(await page.textContent("#status"), "Practice: 2 of 3");
});
