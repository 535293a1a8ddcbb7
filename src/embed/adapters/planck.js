// A pool table in planck (Box2D), built as its tutorials would, for cushionlab to drive. Copy it, and put your own
// game in `play`. Run `npm install planck`, and then: cushionlab audit --engine "node planck.js"
import { createInterface } from "node:readline";
import { Box, Circle, Settings, World } from "planck";

/** @import { Body } from "planck" */
/** @import { Shot, Track } from "./protocol" */

const FRAME = 1 / 60;
const OFF = { value: 0, min: 0, max: 1, switch: true };
const PARAMETERS = [
  { name: "restitution", value: 0.99, min: 0.3, max: 1 },
  { name: "friction", value: 0.1, min: 0, max: 1 },
  { name: "linear_damping", value: 1.5, min: 0, max: 2 },
  { name: "angular_damping", value: 1, min: 0, max: 5 },
  { name: "rail_restitution", value: 0.9, min: 0.3, max: 1, doc: "Box2D takes the larger of this and the ball's" },
  { name: "rail_friction", value: 0.1, min: 0, max: 1 },
  { name: "velocity_threshold", value: 1, min: 0, max: 1, doc: "A slower contact does not bounce, m/s" },
  { name: "own_rails", ...OFF, doc: "Use the rails' restitution and friction as they are, not mixed with the ball's" },
  { name: "substeps", ...OFF, doc: "Take four steps a frame" },
  { name: "cloth", ...OFF, doc: "Let balls slide and then roll, against the two decelerations below" },
  { name: "sliding", value: 2, min: 0.5, max: 4, doc: "m/s², with the cloth" },
  { name: "rolling", value: 0.1, min: 0, max: 0.3, doc: "m/s², with the cloth" },
];

/**
 * A step of a real cloth. `roll` is the velocity at which the ball's spin would have it roll.
 * @param {Body} body @param {{x: number, y: number}} roll @param {Shot["parameters"]} given @param {number} step
 */
function cloth(body, roll, given, step) {
  const velocity = body.getLinearVelocity();
  const slip = { x: velocity.x - roll.x, y: velocity.y - roll.y };
  const grip = Math.min(2 / 7, (given.sliding * step) / (Math.hypot(slip.x, slip.y) || 1e-9));
  const kept =
    grip < 2 / 7 ? 1 : Math.max(0, 1 - (given.rolling * step) / (Math.hypot(velocity.x, velocity.y) || 1e-9));
  body.setLinearVelocity({ x: kept * (velocity.x - grip * slip.x), y: kept * (velocity.y - grip * slip.y) });
  roll.x = kept * (roll.x + 2.5 * grip * slip.x);
  roll.y = kept * (roll.y + 2.5 * grip * slip.y);
}

/** @param {Shot} shot @returns {Record<string, Track>} */
function play({ parameters: given, table, radius, mass, seconds, balls }) {
  Settings.velocityThreshold = given.velocity_threshold;
  const world = new World();
  const [halfLength, halfWidth] = [table.length / 2, table.width / 2];
  const rail = { restitution: given.rail_restitution, friction: given.rail_friction };
  const rails = world.createBody();
  for (const side of [-1, 1]) {
    rails.createFixture(new Box(0.5, halfWidth + 1, { x: side * (halfLength + 0.5), y: 0 }), rail);
    rails.createFixture(new Box(halfLength + 1, 0.5, { x: 0, y: side * (halfWidth + 0.5) }), rail);
  }
  world.on("pre-solve", (contact) => {
    if (given.own_rails && contact.getFixtureA().getBody() === rails) {
      contact.setRestitution(rail.restitution);
      contact.setFriction(rail.friction);
    }
  });

  let inPlay = balls.map(({ id, position, velocity, spin }) => {
    const body = world.createBody({
      type: "dynamic",
      bullet: true,
      position: { x: position[0], y: position[1] },
      linearVelocity: { x: velocity[0], y: velocity[1] },
      angularVelocity: spin[2],
      linearDamping: given.linear_damping,
      angularDamping: given.angular_damping,
    });
    const density = mass / (Math.PI * radius ** 2);
    body.createFixture(new Circle(radius), { density, restitution: given.restitution, friction: given.friction });
    /** @type {Track} */
    const track = { t: [], x: [], y: [], vx: [], vy: [], wz: [] };
    return { id, body, track, roll: { x: radius * spin[1], y: -radius * spin[0] } };
  });
  const tracks = Object.fromEntries(inPlay.map(({ id, track }) => [id, track]));

  const steps = given.substeps ? 4 : 1;
  for (let frame = 0; frame * FRAME <= seconds; frame++) {
    inPlay = inPlay.filter(({ body, track }) => {
      const [{ x, y }, velocity] = [body.getPosition(), body.getLinearVelocity()];
      const row = [frame * FRAME, x, y, velocity.x, velocity.y, body.getAngularVelocity()];
      Object.values(track).forEach((list, column) => list.push(Math.round(1e6 * row[column]) / 1e6));
      const fromPocket = Math.hypot(Math.min(Math.abs(x), halfLength - Math.abs(x)), halfWidth - Math.abs(y));
      return !(table.pockets && fromPocket < 2.3 * radius && world.destroyBody(body));
    });
    for (let step = 0; step < steps; step++) {
      if (given.cloth) inPlay.forEach(({ body, roll }) => cloth(body, roll, given, FRAME / steps));
      world.step(FRAME / steps);
    }
  }
  return tracks;
}

console.log(JSON.stringify({ name: "planck", parameters: PARAMETERS }));
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify({ balls: play(JSON.parse(line)) }));
}
