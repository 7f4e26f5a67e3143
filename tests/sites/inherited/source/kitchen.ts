export interface Labelled {
  /** Reads the label. */
  label(): string;
}

export interface Washable extends Labelled {
  /** Says how hot the water may be. */
  hottest?: number;
}

export class Vessel<T> {
  /** Takes one thing out. */
  pour(): T | undefined { return undefined; }
}

export class Timer {
  /** Begins to count. */
  start(seconds: number): void {}
}

export class Pot<T> extends Vessel<T> {}

export class Kettle extends Pot<Timer> implements Washable {
  /** Says when it is done. */
  timer: Timer = new Timer();
  /** Stands in for the timer. */
  spare?: Timer;
  /** May have been taken off. */
  whistle: Timer | null = null;
  /** Are for rent. */
  extras: Timer[] = [];
  /** Holds what boils over. */
  get tray(): Pot<string> { return new Pot(); }
  label(): string { return "kettle"; }
}

/** Is always on. */
export const urn: Kettle = new Kettle();
