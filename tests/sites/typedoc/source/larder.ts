/** Holds jars. */
export class Shelf<T> {
  /** Make a shelf. */
  constructor(capacity?: number) {}
  /** What is written on it. */
  label?: string;
  /** Take a jar down by its label. */
  fetch(label: string): T;
  /** Take a jar down by its place. */
  fetch(position: number): T;
  fetch(key: string | number): T {
    throw key;
  }
  /** Put a jar up. */
  insert(jar: T, lid: Lid, done?: (jar: T) => void): void {}
  /** How many jars there are. */
  get size(): number {
    return 0;
  }
  /** Make a bare shelf. */
  static empty<U>(): Shelf<U> {
    return new Shelf();
  }
}

/** Something to weigh with. */
export interface Scale {
  /** Weigh a jar. */
  weigh(label: string): Grams;
}

/** A scale with a spring. */
export interface Spring extends Scale {}

/** How a jar closes. */
export enum Lid {
  /** Pushed in. */
  Cork = 1,
}

/** A weight. */
export type Grams = number | bigint;

/** The usual capacity. */
export const capacity: number = 10;

/** Weights. */
export namespace units {
  /**
   * Read a weight.
   * @since 1.1
   */
  export function parseGrams(text: string): number | undefined {
    return undefined;
  }
}

/**
 * Convert a weight.
 * @deprecated Use grams.
 */
export function ounces(grams: number): number {
  return grams / 28;
}
