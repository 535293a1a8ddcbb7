// The installed package, against the pinned digests and the program in CUSHIONLAB. It is run from where that is installed.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { builtIn, memoryBytes, play, Scene, simulate } from "cushionlab";
import { chromium } from "playwright-core";

const INSTALLED = "node_modules/cushionlab";
const data = (name) => join(process.env.CUSHIONLAB_CHECKOUT, "tests/data", name);
const ask = (...options) => JSON.parse(execFileSync(process.env.CUSHIONLAB, [...options, "--json"]));
const SHOT = { ball: "white", dx: 1000, dy: 149, power: 280, sx: 300, sy: 200 };

test("digests are as pinned", () => {
  const entries = readFileSync(data("digests.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.ok(entries.length >= 20);
  for (const { scene, digest } of entries) assert.equal(simulate(Scene.open(scene)).digest, digest);
});

test("states, events, impacts and outcomes agree with the program", () => {
  const scene = Scene.open("round-the-table");
  const [run, summary] = [simulate(scene), ask("run", "round-the-table")];
  assert.deepEqual(
    run.stateAt(Infinity).map((ball) => ball.position),
    summary.balls.map((ball) => ball.position),
  );
  assert.deepEqual(
    run.events.map((event) => event.normalImpulse),
    summary.events.map((event) => event.normal_impulse),
  );
  assert.deepEqual(
    scene.cushionImpact([1, 2]).velocity,
    ask("impact", "--preset=carom", "--velocity=1,2", "--spin=0,0,0").velocity,
  );
  const outcome = play(scene, SHOT);
  assert.deepEqual(outcome.places, ask("run", data("integer-shot.json"), "--outcome").balls);
  assert.equal(Math.round(1e5 * outcome.nextScene().get("balls.white.x")), outcome.places[0].at[0]);
  writeFileSync("outcome.json", outcome.toRecording("From a game."));
  execFileSync(process.env.CUSHIONLAB, ["verify", "outcome.json"]);
  for (const preset of builtIn.presets) assert.equal(JSON.parse(new Scene(preset).toPreset()).name, preset);
});

test("bad input throws our message and changes nothing", () => {
  const scene = Scene.open("round-the-table");
  const before = JSON.stringify(scene);
  assert.throws(() => scene.set("cloth.roll_fricton", 0.01), /did you mean/);
  assert.throws(() => scene.setAll({ "strike.speed": 1, "cloth.roll_friction": 9 }), /out of range/);
  assert.throws(() => scene.set("strike.speed", undefined), /give a number/);
  assert.throws(() => scene.addBall(7, [0, 0]), /give a string/);
  assert.throws(() => play(scene, { ...SHOT, power: 1.5 }), /1\.5/);
  assert.throws(() => Scene.open("round-the-tabel"), /round-the-table/);
  assert.throws(() => simulate(scene).stateAt(NaN), /time/);
  for (let refusal = 0; refusal < 100_000; refusal++) assert.throws(() => scene.removeBall("none"));
  assert.equal(JSON.stringify(scene), before);
  assert.deepEqual(new Scene("carom").ballIds, []);
});

test("a million shots do not grow memory, and the first run is still there", () => {
  const scene = Scene.open("round-the-table");
  scene.set("cushion.model", "damped");
  const first = simulate(scene);
  const digest = first.digest;
  const playMany = (shots) => {
    for (let shot = 0; shot < shots; shot++) {
      scene.set("strike.aim_deg", shot % 360);
      simulate(scene);
      if (shot % 100 === 0) play(scene, SHOT).nextScene();
    }
    globalThis.gc();
    return [memoryBytes(), process.memoryUsage().heapUsed];
  };
  const [engineBefore, heapBefore] = playMany(50_000);
  const [engineAfter, heapAfter] = playMany(1_000_000);
  // A leak of two bytes a shot would show.
  assert.ok(engineAfter - engineBefore < 2e6 && heapAfter - heapBefore < 2e6, `${engineAfter} and ${heapAfter} bytes`);
  assert.equal(first.digest, digest);
});

test("it is under 400 kB gzipped", () => {
  const loaded = readdirSync(`${INSTALLED}/dist`).filter((name) => !name.endsWith(".ts"));
  const size = loaded.reduce((sum, name) => sum + gzipSync(readFileSync(`${INSTALLED}/dist/${name}`)).length, 0);
  assert.ok(size < 400_000, `${size} bytes`);
});

test("the page plays a shot on its canvas, with no bundler", async () => {
  const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
  const server = createServer(({ url }, response) => {
    response.writeHead(200, { "content-type": types[extname(url)] }).end(readFileSync(join(INSTALLED, url)));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/example.html`);
    await page.getByText(ask("run", data("integer-shot.json")).digest).waitFor();
    const {
      position: [x, y],
    } = play(Scene.open("round-the-table"), SHOT).stateAt(Infinity)[0];
    const isWhite = ([column, row]) =>
      document
        .querySelector("canvas")
        .getContext("2d")
        .getImageData(column, row, 1, 1)
        .data.every((part) => part === 255);
    await page.waitForFunction(isWhite, [450 + 300 * x, 240 - 300 * y], { timeout: 60_000 });
  } finally {
    await browser.close();
    server.close();
  }
});
