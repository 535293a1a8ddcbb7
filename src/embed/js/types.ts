/** What crosses to and from the engine. Units are SI. x runs along the table from its centre, and z is up. */

export type Vector = readonly [x: number, y: number, z: number];
export type Point = readonly [x: number, y: number];
export type Value = number | boolean | string;

export type MotionState = "sliding" | "rolling" | "spinning" | "airborne" | "resting" | "pocketed" | "off-table";

export type EventKind =
  | "strike"
  | "ball"
  | "cushion"
  | "jaw"
  | "slate"
  | "pocket"
  | "off-table"
  | "fall"
  | "adjust"
  | "roll"
  | "spin"
  | "rest"
  | "edge"
  | "back";

export interface BallState {
  id: string;
  state: MotionState;
  position: Vector;
  velocity: Vector;
  spin: Vector;
}

/** A contact, or a change in how a ball moves. */
export interface RunEvent {
  time: number;
  kind: EventKind;
  balls: string[];
  /** The way that the first ball is pushed. */
  normal: Vector;
  normalImpulse: number;
  tangentialImpulse: number;
  loss: number;
  /** Counted from 0, anticlockwise from the corner at +x, +y. */
  pocket: number | null;
}

/** An invariant that a run broke. */
export interface Alarm {
  t: number;
  kind: string;
  detail: string;
}

export interface Verdict {
  outcome: "scored" | "missed" | "foul";
  points: number;
  reason: string;
}

/** A ball just after a cushion, before the slate acts on it. */
export interface Impact {
  velocity: Vector;
  spin: Vector;
  normalImpulse: number;
  tangentialImpulse: number;
  loss: number;
}

/** A stroke in whole numbers, which every machine reads alike. */
export interface IntegerShot {
  ball: string;
  /** The aim, within ±1,000,000. */
  dx: number;
  dy: number;
  /** Thousandths of `cue.top_speed`. */
  power: number;
  /** The tip, right and up, in thousandths of a radius. */
  sx?: number;
  sy?: number;
  /** Release roll: its direction, and its amount from 0 to 1000. */
  tx?: number;
  ty?: number;
  spin?: number;
}

/** Where a ball ends. It has one of `at`, in steps of 10 µm, `pocket` and `offTable`. */
export interface Place {
  id: string;
  at?: Point;
  pocket?: number;
  offTable?: true;
}
