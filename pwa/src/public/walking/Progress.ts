/** How far a walker has got. It stays on the device, by the stations' ids, so that it outlasts an edition. */
export class Progress {
  /** Reached, chosen or skipped, in that order in time. None of these plays by itself again. */
  done: number[] = [];
  /** Reached, and still to be played. */
  waiting: number[] = [];
  shown?: number;

  constructor(
    private readonly key: string,
    private readonly ids: string[],
  ) {
    const numbers = (kept: string[]) => kept.map((id) => ids.indexOf(id)).filter((station) => station >= 0);
    try {
      const [done, waiting, [shown]] = JSON.parse(localStorage.getItem(key) ?? "[[],[],[]]").map(numbers);
      Object.assign(this, { done, waiting, shown });
    } catch {} // A browser that refuses storage can still walk.
  }

  reach(stations: number[]): void {
    this.done.push(...stations);
    this.waiting.push(...stations);
    this.keep();
  }

  /** Takes a station off what is left. */
  pass(station: number): void {
    if (!this.done.includes(station)) this.done.push(station);
    this.waiting = this.waiting.filter((other) => other !== station);
    this.keep();
  }

  show(station: number): void {
    this.shown = station;
    this.pass(station);
  }

  reset(): void {
    Object.assign(this, { done: [], waiting: [], shown: undefined });
    this.keep();
  }

  private keep(): void {
    const lists = [this.done, this.waiting, this.shown === undefined ? [] : [this.shown]];
    try {
      localStorage.setItem(this.key, JSON.stringify(lists.map((list) => list.map((n) => this.ids[n]))));
    } catch {}
  }
}
