/**
 * Keeps WebAssembly's memory bounded with no call to `free`.
 *
 * The garbage collector frees nothing there until a loop ends. But the engine is deterministic, so whatever it made can
 * be made again. Only the most recent few objects are kept, and an older one that is still wanted is remade.
 */

interface Freeable {
  free(): void;
}

/** The objects of one kind that are alive. A newcomer takes the oldest one's place. */
export class Pool {
  readonly #members: (Held<Freeable> | undefined)[];
  #next = 0;

  constructor(size: number) {
    this.#members = new Array<undefined>(size);
  }

  admit(member: Held<Freeable>): void {
    this.#members[this.#next]?.release();
    this.#members[this.#next] = member;
    this.#next = (this.#next + 1) % this.#members.length;
  }
}

export class Held<T extends Freeable> {
  readonly #pool: Pool;
  readonly #remake: () => T;
  #value: T | undefined;

  constructor(pool: Pool, value: T, remake: () => T) {
    this.#pool = pool;
    this.#remake = remake;
    this.#value = value;
    pool.admit(this);
  }

  /** Use it at once, and do not keep it. */
  get value(): T {
    if (this.#value === undefined) {
      this.#value = this.#remake();
      this.#pool.admit(this);
    }
    return this.#value;
  }

  release(): void {
    this.#value?.free();
    this.#value = undefined;
  }
}
