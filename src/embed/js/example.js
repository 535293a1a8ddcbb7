// Simulates a shot, plays two integer shots as a server would, and saves a recording for the workbench.

import { writeFileSync } from "node:fs";
import { play, Scene, simulate } from "cushionlab";

const scene = Scene.open("round-the-table");
scene.set("cushion.model", "stronge");
const run = simulate(scene);
console.log(run.digest, "after a second, white is at", run.stateAt(1)[0].position);

const first = play(scene, { ball: "white", dx: 1000, dy: 149, power: 280, sx: 300, sy: 200 });
const second = play(first.nextScene(), { ball: "yellow", dx: -3, dy: 1, power: 200 });
console.log(first.verdict?.outcome, second.places);
writeFileSync("shot.json", second.toRecording("The second shot."));
