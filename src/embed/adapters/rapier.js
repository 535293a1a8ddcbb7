// A pool table in Rapier 3D, built as its tutorials would, for cushionlab to drive. Copy it, and put your own game in
// `play`. Run `npm install @dimforge/rapier3d-compat`, and then: cushionlab audit --engine "node rapier.js"
import { createInterface } from "node:readline";
import RAPIER from "@dimforge/rapier3d-compat";

/** @import { Shot, Track } from "./protocol" */

const { CoefficientCombineRule: Rule, ColliderDesc, RigidBodyDesc, World } = RAPIER;
const FRAME = 1 / 60;
const OFF = { value: 0, min: 0, max: 1, switch: true };
const PARAMETERS = [
  { name: "restitution", value: 0.9, min: 0.3, max: 1 },
  { name: "friction", value: 0.2, min: 0, max: 0.5 },
  { name: "linear_damping", value: 0.3, min: 0, max: 1 },
  { name: "angular_damping", value: 0.5, min: 0, max: 2 },
  { name: "cloth_friction", value: 0.5, min: 0, max: 0.6, doc: "Rapier takes the mean of this and the ball's" },
  { name: "rail_restitution", value: 0.7, min: 0.3, max: 1 },
  { name: "rail_friction", value: 0.3, min: 0, max: 0.6 },
  {
    name: "own_materials",
    ...OFF,
    doc: "Use the cloth's and the rails' values as they are, not mixed with the ball's",
  },
  { name: "substeps", ...OFF, doc: "Take three steps a frame" },
  { name: "rolling_resistance", ...OFF, doc: "Slow a ball's spin at the two constant rates below" },
  { name: "rolling", value: 0.1, min: 0, max: 0.3, doc: "m/s², with rolling_resistance" },
  { name: "spin_decay", value: 10, min: 0, max: 30, doc: "rad/s², with rolling_resistance" },
];

/** @param {RAPIER.RigidBody} body @param {Shot["parameters"]} given @param {number} radius @param {number} step */
function resistRolling(body, given, radius, step) {
  const { x, y, z } = body.angvel();
  // The cloth passes two sevenths of what the spin loses on to the ball's speed.
  const kept = Math.max(0, 1 - (3.5 * given.rolling * step) / radius / (Math.hypot(x, y) || 1e-9));
  const side = Math.sign(z) * Math.max(0, Math.abs(z) - given.spin_decay * step);
  body.setAngvel({ x: kept * x, y: kept * y, z: side }, false);
}

/** @param {Shot} shot @returns {Record<string, Track>} */
function play({ parameters: given, table, radius, mass, seconds, balls }) {
  const world = new World({ x: 0, y: 0, z: -9.81 });
  const [halfLength, halfWidth] = [table.length / 2, table.width / 2];
  /** @param {RAPIER.ColliderDesc} shape @param {number} friction @param {number} restitution */
  const addFixed = (shape, friction, restitution) => {
    if (given.own_materials) shape.setFrictionCombineRule(Rule.Max).setRestitutionCombineRule(Rule.Min);
    world.createCollider(shape.setFriction(friction).setRestitution(restitution));
  };
  addFixed(ColliderDesc.cuboid(halfLength + 1, halfWidth + 1, 0.5).setTranslation(0, 0, -0.5), given.cloth_friction, 0);
  for (const side of [-1, 1]) {
    const end = ColliderDesc.cuboid(0.5, halfWidth + 1, 0.5).setTranslation(side * (halfLength + 0.5), 0, 0);
    const long = ColliderDesc.cuboid(halfLength + 1, 0.5, 0.5).setTranslation(0, side * (halfWidth + 0.5), 0);
    [end, long].forEach((rail) => addFixed(rail, given.rail_friction, given.rail_restitution));
  }

  let inPlay = balls.map(({ id, position, velocity, spin }) => {
    const body = world.createRigidBody(
      RigidBodyDesc.dynamic()
        .setTranslation(position[0], position[1], radius)
        .setLinvel(velocity[0], velocity[1], velocity[2])
        .setAngvel({ x: spin[0], y: spin[1], z: spin[2] })
        .setLinearDamping(given.linear_damping)
        .setAngularDamping(given.angular_damping)
        .setCcdEnabled(true),
    );
    const ball = ColliderDesc.ball(radius).setMass(mass).setFriction(given.friction).setRestitution(given.restitution);
    world.createCollider(ball, body);
    /** @type {Track} */
    const track = { t: [], x: [], y: [], z: [], vx: [], vy: [], vz: [], wx: [], wy: [], wz: [] };
    return { id, body, track };
  });
  const tracks = Object.fromEntries(inPlay.map(({ id, track }) => [id, track]));

  const steps = given.substeps ? 3 : 1;
  world.timestep = FRAME / steps;
  for (let frame = 0; frame * FRAME <= seconds; frame++) {
    inPlay = inPlay.filter(({ body, track }) => {
      const vectors = [body.translation(), body.linvel(), body.angvel()];
      const row = [frame * FRAME, ...vectors.flatMap(({ x, y, z }) => [x, y, z])];
      Object.values(track).forEach((list, column) => list.push(Math.round(1e6 * row[column]) / 1e6));
      const [x, y] = [Math.abs(vectors[0].x), Math.abs(vectors[0].y)];
      const isPotted = table.pockets && Math.hypot(Math.min(x, halfLength - x), halfWidth - y) < 2.3 * radius;
      if (isPotted) world.removeRigidBody(body);
      return !isPotted;
    });
    for (let step = 0; step < steps; step++) {
      if (given.rolling_resistance) inPlay.forEach(({ body }) => resistRolling(body, given, radius, FRAME / steps));
      world.step();
    }
  }
  world.free();
  return tracks;
}

await RAPIER.init();
console.log(JSON.stringify({ name: "Rapier 3D", parameters: PARAMETERS }));
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify({ balls: play(JSON.parse(line)) }));
}
