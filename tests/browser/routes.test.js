import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { SCHOLARS_MATE, binary, serve } from "./support.js";

/** Resolves as soon as the headers are in. */
function post({ address }, route, body, headers = {}) {
  const options = {
    method: "POST",
    agent: false,
    headers: { "content-type": "application/json", ...headers },
  };
  return new Promise((resolve, reject) =>
    request(`${address}api/${route}`, options, resolve).on("error", reject).end(body),
  );
}

test("the server refuses other sites, bad input and a port in use", async (t) => {
  const server = await serve(t);
  const status = async (...parts) => (await post(server, ...parts)).resume().statusCode;
  for (const route of ["chess960", "library/list"]) {
    assert.equal(await status(route, "{}"), 200);
    assert.equal(await status(route, "{}", { origin: "http://example.com" }), 403);
    assert.equal(await status(route, "{}", { host: "example.com" }), 403);
  }
  assert.equal(await status("view", "{"), 400);
  assert.equal(await status("view", '{"game":{"moves":["e2e5"]},"ply":0}'), 400);
  assert.equal(await status("search", '{"game":{},"purpose":"move","level":99}'), 400);
  assert.equal(await status("import", " ".repeat(2 ** 20 + 1)), 413);
  const again = ["play", "--no-open", "--port", server.port, "--library", server.library];
  assert.match(String(spawnSync(binary, again).stderr), /choose another/);
});

test("a game can be imported and viewed as a flat list of moves", async (t) => {
  const server = await serve(t);
  const game = await json(await post(server, "import", SCHOLARS_MATE));
  assert.equal(game.moves.join(" "), "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7");
  const view = await json(await post(server, "view", JSON.stringify({ game, ply: 1 })));
  assert.match(view.fen, /^rnbqkbnr\/pppppppp\/8\/8\/4P3\/8\/PPPP1PPP\/RNBQKBNR b/);
  assert.equal(view.legal.length, 20);
  assert.deepEqual(server.games(), []);
});

test("searches are limited, and end when their page goes away", { timeout: 60_000 }, async (t) => {
  const server = await serve(t);
  const analyse = () => post(server, "search", '{"game":{},"purpose":"analysis"}');
  const held = [];
  while (held.at(-1)?.statusCode !== 429) assert.ok(held.push(await analyse()) <= 7);
  for (const response of held) response.destroy();
  let next = await analyse();
  while (next.statusCode === 429) next = await analyse();
  assert.equal(next.statusCode, 200);
  next.destroy();
});
