// A pool table in Matter.js, built as its tutorials would, for cushionlab to drive. Copy it, and put your own game in
// `play`. Run `npm install matter-js`, and then: cushionlab audit --engine "node matter.js"
import { createInterface } from "node:readline";
import Matter from "matter-js";

/** @import { Shot, Track } from "./protocol" */

const { Bodies, Body, Composite, Engine, Events, Resolver, Vector } = Matter;
const FRAME = 1 / 60;
/** Pixels in a metre, which puts a nine-foot table on a canvas 800 wide. */
const SCALE = 315;
const OFF = { value: 0, min: 0, max: 1, switch: true };
const PARAMETERS = [
  { name: "restitution", value: 0.8, min: 0.3, max: 1 },
  { name: "friction", value: 0.1, min: 0, max: 0.2 },
  { name: "friction_air", value: 0.01, min: 0, max: 0.03 },
  { name: "rail_restitution", value: 0.8, min: 0.3, max: 1, doc: "Matter takes the larger of this and the ball's" },
  { name: "no_threshold", ...OFF, doc: "Let slow contacts bounce" },
  { name: "own_rails", ...OFF, doc: "Use the rails' restitution as it is, and give them the friction below" },
  { name: "rail_friction", value: 0.02, min: 0, max: 0.2, doc: "With own_rails" },
  { name: "substeps", ...OFF, doc: "Take four steps a frame" },
  { name: "round_balls", ...OFF, doc: "Give a ball 48 sides. Matter gives one of this size ten" },
  { name: "cloth", ...OFF, doc: "Let balls slide and then roll, against the two decelerations below" },
  { name: "sliding", value: 2, min: 0.5, max: 4, doc: "m/s², with the cloth" },
  { name: "rolling", value: 0.1, min: 0, max: 0.3, doc: "m/s², with the cloth" },
];

/** In m/s. Matter's own velocities are pixels a frame. @param {Matter.Body} body */
const velocityOf = (body) => Vector.div(Body.getVelocity(body), SCALE * FRAME);

/**
 * A step of a real cloth. `roll` is the velocity at which the ball's spin would have it roll.
 * @param {Matter.Body} body @param {Matter.Vector} roll @param {Shot["parameters"]} given @param {number} step
 */
function cloth(body, roll, given, step) {
  const velocity = velocityOf(body);
  const slip = Vector.sub(velocity, roll);
  const grip = Math.min(2 / 7, (given.sliding * step) / (Vector.magnitude(slip) || 1e-9));
  const kept = grip < 2 / 7 ? 1 : Math.max(0, 1 - (given.rolling * step) / (Vector.magnitude(velocity) || 1e-9));
  Body.setVelocity(body, Vector.mult(Vector.sub(velocity, Vector.mult(slip, grip)), kept * SCALE * FRAME));
  Object.assign(roll, Vector.mult(Vector.add(roll, Vector.mult(slip, 2.5 * grip)), kept));
}

/** @param {Shot} shot @returns {Record<string, Track>} */
function play({ parameters: given, table, radius, seconds, balls }) {
  Object.assign(Resolver, { _restingThresh: given.no_threshold ? 0.001 : 2 });
  const engine = Engine.create({ gravity: { x: 0, y: 0 } });
  const [length, width] = [SCALE * table.length, SCALE * table.width];
  const rails = [-1, 1].flatMap((side) => [
    Bodies.rectangle(side * (length / 2 + 50), 0, 100, width + 200, { isStatic: true }),
    Bodies.rectangle(0, side * (width / 2 + 50), length + 200, 100, { isStatic: true }),
  ]);
  rails.forEach((rail) => (rail.restitution = given.rail_restitution));
  Composite.add(engine.world, rails);
  Events.on(engine, "collisionStart", ({ pairs }) => {
    for (const pair of pairs.filter(({ bodyA, bodyB }) => given.own_rails && (bodyA.isStatic || bodyB.isStatic))) {
      Object.assign(pair, { restitution: given.rail_restitution, friction: given.rail_friction });
    }
  });

  let inPlay = balls.map(({ id, position, velocity, spin }) => {
    const [x, y, size] = [SCALE * position[0], SCALE * position[1], SCALE * radius];
    const options = { restitution: given.restitution, friction: given.friction, frictionAir: given.friction_air };
    const body = given.round_balls ? Bodies.polygon(x, y, 48, size, options) : Bodies.circle(x, y, size, options);
    Body.setVelocity(body, { x: SCALE * FRAME * velocity[0], y: SCALE * FRAME * velocity[1] });
    Body.setAngularVelocity(body, FRAME * spin[2]);
    Composite.add(engine.world, body);
    /** @type {Track} */
    const track = { t: [], x: [], y: [], vx: [], vy: [], wz: [] };
    return { id, body, track, roll: { x: radius * spin[1], y: -radius * spin[0] } };
  });
  const tracks = Object.fromEntries(inPlay.map(({ id, track }) => [id, track]));

  const steps = given.substeps ? 4 : 1;
  for (let frame = 0; frame * FRAME <= seconds; frame++) {
    inPlay = inPlay.filter(({ body, track }) => {
      const [{ x, y }, velocity] = [Vector.div(body.position, SCALE), velocityOf(body)];
      const row = [frame * FRAME, x, y, velocity.x, velocity.y, Body.getAngularVelocity(body) / FRAME];
      Object.values(track).forEach((list, column) => list.push(Math.round(1e6 * row[column]) / 1e6));
      const fromPocket = Math.hypot(
        Math.min(Math.abs(x), table.length / 2 - Math.abs(x)),
        table.width / 2 - Math.abs(y),
      );
      return !(table.pockets && fromPocket < 2.3 * radius && Composite.remove(engine.world, body));
    });
    for (let step = 0; step < steps; step++) {
      if (given.cloth) inPlay.forEach(({ body, roll }) => cloth(body, roll, given, FRAME / steps));
      Engine.update(engine, (1000 * FRAME) / steps);
    }
  }
  return tracks;
}

console.log(JSON.stringify({ name: "Matter.js", parameters: PARAMETERS }));
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify({ balls: play(JSON.parse(line)) }));
}
