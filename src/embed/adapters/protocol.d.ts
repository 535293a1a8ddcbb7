/** What the lab asks for. Units are SI, from the table's centre, with x along it and z up. */
export interface Shot {
  parameters: Record<string, number>;
  table: { length: number; width: number; pockets: boolean };
  radius: number;
  mass: number;
  seconds: number;
  balls: { id: string; position: number[]; velocity: number[]; spin: number[] }[];
}

/** One ball's track: lists named t, x and y, and any of z, vx, vy, vz, wx, wy and wz. */
export type Track = Record<string, number[]>;
