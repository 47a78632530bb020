import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { request } from "node:http";
import { test } from "node:test";
import { binary, newContext, openTab, serve, shows } from "./support.js";

/** Resolves as soon as the headers are in. */
function post({ origin, token }, route, body, headers = {}) {
  const options = {
    method: "POST",
    agent: false,
    headers: { "content-type": "application/json", authorization: `Bearer ${token}`, ...headers },
  };
  return new Promise((resolve, reject) =>
    request(`${origin}/api/${route}`, options, resolve).on("error", reject).end(body),
  );
}

test("the server refuses other sites, bad input and a port in use", async (t) => {
  const server = await serve(t);
  const status = async (...parts) => (await post(server, ...parts)).resume().statusCode;
  assert.equal(await status("library/list", "{}"), 200);
  assert.equal(await status("library/list", "{}", { origin: "http://example.com" }), 403);
  assert.equal(await status("library/list", "{}", { host: "example.com" }), 403);
  for (const route of ["library/list", "library/import", "study/open", "search"])
    assert.equal(await status(route, "{}", { authorization: "" }), 401);
  assert.equal(await status("study/position", "{"), 400);
  assert.equal(await status("study/position", '{"pgn":"1. e4 *","moves":["e2e5"]}'), 400);
  assert.equal(await status("search", '{"place":{"pgn":"e4"},"purpose":"move","level":99}'), 400);
  assert.equal(await status("study/show", " ".repeat(9 * 2 ** 20 + 1)), 413);
  const again = ["play", "--no-open", "--port", server.port, "--library", server.library];
  assert.match(String(spawnSync(binary, again).stderr), /choose another/);
});

test("searches are limited, and end when their page goes away", { timeout: 60_000 }, async (t) => {
  const server = await serve(t);
  const analyse = () => post(server, "search", '{"place":{"pgn":"e4"},"purpose":"analysis"}');
  const held = [];
  while (held.at(-1)?.statusCode !== 429) assert.ok(held.push(await analyse()) <= 7);
  for (const response of held) response.destroy();
  let next = await analyse();
  while (next.statusCode === 429) next = await analyse();
  assert.equal(next.statusCode, 200);
  next.destroy();
});

test("a bookmark works in the browser that was given the secret, and in no other", async (t) => {
  const [server, own, other] = [await serve(t), await newContext(t), await newContext(t)];
  assert.equal((await openTab(own, server)).url(), `${server.origin}/`);
  await server.kill();
  await server.start();
  await openTab(own, { address: server.origin });
  const stranger = await other.newPage();
  await stranger.goto(`${server.origin}/?token=guess`);
  await shows(stranger, "#refusal", "Open the whole address");
});
