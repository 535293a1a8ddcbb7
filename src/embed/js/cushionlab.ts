/** The billiards engine of cushionlab. Bad input throws an `Error` that names the field, the value and the remedy. */

import load, { builtInNames, type EngineRun, EngineScene } from "./engine.js";
import { Held, Pool } from "./held.js";
import type { Alarm, BallState, Impact, IntegerShot, Place, Point, RunEvent, Value, Vector, Verdict } from "./types.js";

export type * from "./types.js";

const binary = new URL("engine_bg.wasm", import.meta.url);
const engine = await load({ module_or_path: binary.protocol === "file:" ? await readInNode(binary) : binary });

async function readInNode(file: URL): Promise<Uint8Array> {
  // In a variable, so that a bundler for the browser does not look for it.
  const name = "node:fs/promises";
  const files = (await import(name)) as { readFile(file: URL): Promise<Uint8Array> };
  return files.readFile(file);
}

const scenes = new Pool(64);
const runs = new Pool(64);

/** The names that `Scene.open` and `new Scene` take. */
export const builtIn = JSON.parse(builtInNames()) as { readonly scenes: string[]; readonly presets: string[] };

/** The size of the engine's memory. It does not grow with the number of shots. */
export function memoryBytes(): number {
  return engine.memory.buffer.byteLength;
}

/** How to make a scene again. It never changes, so a run can keep the one that its scene had. */
interface Recipe {
  make(): EngineScene;
  edits: number;
}

/** Past this many, a recipe starts again from the scene's text. */
const MOST_EDITS = 256;

function opening(source: string): Recipe {
  return { make: () => EngineScene.open(source), edits: 0 };
}

function text(name: string, value: unknown): string {
  if (typeof value !== "string") {
    throw new TypeError(`${name}: give a string, not ${value === null ? "null" : typeof value}`);
  }
  return value;
}

/** A name or a file's text as it is, and an object as its JSON. */
function source(name: string, value: string | object): string {
  return text(name, typeof value === "object" ? JSON.stringify(value) : value);
}

let heldRun: (scene: Scene, simulate: (scene: EngineScene) => EngineRun) => Held<EngineRun>;

/** A table's constants, the balls on it and a stroke. A change that would leave it invalid throws, and is not made. */
export class Scene {
  static #opening: Recipe | undefined;
  #recipe: Recipe;
  readonly #held: Held<EngineScene>;

  static {
    heldRun = (scene, simulate) => {
      const recipe = scene.#recipe;
      const again = (): EngineRun => {
        const made = recipe.make();
        try {
          return simulate(made);
        } finally {
          made.free();
        }
      };
      return new Held(runs, simulate(scene.#held.value), again);
    };
  }

  /** An empty table. The preset is a built-in name, or a preset file as text or parsed. */
  constructor(preset: string | object = "pool-9ft") {
    const given = source("preset", preset);
    this.#recipe = Scene.#opening ?? { make: () => EngineScene.empty(given), edits: 0 };
    Scene.#opening = undefined;
    this.#held = new Held(scenes, this.#recipe.make(), () => this.#recipe.make());
  }

  /** A built-in scene by name, or a scene file as text or parsed. */
  static open(scene: string | object): Scene {
    Scene.#opening = opening(source("scene", scene));
    return new Scene();
  }

  #edit<T>(change: (scene: EngineScene) => T): T {
    const result = change(this.#held.value);
    const before = this.#recipe;
    const make = (): EngineScene => {
      const made = before.make();
      change(made);
      return made;
    };
    this.#recipe = before.edits < MOST_EDITS ? { make, edits: before.edits + 1 } : opening(this.#held.value.text());
    return result;
  }

  clone(): Scene {
    return Scene.open(this.#held.value.text());
  }

  /** An input by key, such as `cloth.roll_friction` or `balls.white.x`. */
  get(key: string): Value {
    return this.#held.value.get(text("key", key)) as Value;
  }

  set(key: string, value: Value): void {
    this.setAll({ [key]: value });
  }

  /** Changes several inputs at once, for values that are only valid together. */
  setAll(values: Readonly<Record<string, Value>>): void {
    const [keys, plain] = [Object.keys(values), Object.values(values)];
    this.#edit((scene) => {
      scene.setAll(keys, plain);
    });
  }

  /** Replaces every constant. */
  setPreset(preset: string | object): void {
    const given = source("preset", preset);
    this.#edit((scene) => {
      scene.setPreset(given);
    });
  }

  /** The text of a preset file with its present constants. */
  toPreset(): string {
    return this.#held.value.constants();
  }

  /** So that `JSON.stringify` gives a scene file. */
  toJSON(): object {
    return JSON.parse(this.#held.value.text()) as object;
  }

  get ballIds(): string[] {
    return this.#held.value.ballIds();
  }

  /** Puts a resting ball at a place in metres, and returns its index. */
  addBall(id: string, [x, y]: Point): number {
    return this.#edit((scene) => scene.addBall(text("id", id), x, y));
  }

  moveBall(id: string, [x, y]: Point): void {
    this.#edit((scene) => {
      scene.moveBall(text("id", id), x, y);
    });
  }

  removeBall(id: string): void {
    this.#edit((scene) => {
      scene.removeBall(text("id", id));
    });
  }

  /** One impact under these constants, with x along the cushion and y into it. */
  cushionImpact([vx, vy]: Point, [wx, wy, wz]: Vector = [0, 0, 0]): Impact {
    type Named = Pick<Impact, "velocity" | "spin" | "loss"> & { normal_impulse: number; tangential_impulse: number };
    const { normal_impulse, tangential_impulse, ...rest } = JSON.parse(
      this.#held.value.cushionImpact(vx, vy, wx, wy, wz),
    ) as Named;
    return { ...rest, normalImpulse: normal_impulse, tangentialImpulse: tangential_impulse };
  }
}

/** What came of a scene. Later changes to the scene do not touch it. */
export class Run {
  readonly #held: Held<EngineRun>;

  /** @internal */
  constructor(held: Held<EngineRun>) {
    this.#held = held;
  }

  /** As `cushionlab run` prints it. Equal digests mean equal results. */
  get digest(): string {
    return this.#held.value.digest();
  }

  get duration(): number {
    return this.#held.value.duration();
  }

  /** `rest`, unless a limit was reached. */
  get ending(): string {
    return this.#held.value.ending();
  }

  get alarms(): Alarm[] {
    return JSON.parse(this.#held.value.alarms()) as Alarm[];
  }

  /** Null unless the scene has a game. */
  get verdict(): Verdict | null {
    return JSON.parse(this.#held.value.verdict()) as Verdict | null;
  }

  get events(): RunEvent[] {
    return JSON.parse(this.#held.value.events()) as RunEvent[];
  }

  /** Every ball at a time. Times outside the run give its start or its end. */
  stateAt(time: number): BallState[] {
    return JSON.parse(this.#held.value.statesAt(time)) as BallState[];
  }

  /** The text of a recording file, which the workbench opens. */
  toRecording(note = ""): string {
    return this.#held.value.recording(text("note", note));
  }
}

/** The run of an integer shot, with its end snapped to a legal layout in whole steps. */
export class Outcome extends Run {
  readonly #held: Held<EngineRun>;

  /** @internal */
  constructor(held: Held<EngineRun>) {
    super(held);
    this.#held = held;
  }

  get places(): Place[] {
    return JSON.parse(this.#held.value.places()) as Place[];
  }

  /** The table for the next shot. */
  nextScene(): Scene {
    return Scene.open(this.#held.value.nextScene());
  }
}

/** Simulates until every ball is at rest, or a limit is reached. */
export function simulate(scene: Scene): Run {
  return new Run(heldRun(scene, (made) => made.simulate()));
}

/** Plays an integer shot in place of the scene's stroke. */
export function play(scene: Scene, shot: IntegerShot): Outcome {
  const given = source("shot", shot);
  return new Outcome(heldRun(scene, (made) => made.play(given)));
}
