/** Joins position, progress and player to the page that `templates/walks/walk_mode.jinja` renders. */
import { stayAwake } from "../../media/awake";
import { create, part, say, worded } from "../dom";
import { t } from "../setup";
import type { Pin, Walk } from "../shapes";
import { type Fix, inWalkingOrder, reached } from "./deciding";
import { guide } from "./guidance";
import { follow, type Trouble } from "./locating";
import { Player } from "./Player";
import { Progress } from "./Progress";
import { programmeOf, showStation } from "./station";
import type { Situation } from "./WalkMap";

export class WalkMode {
  private readonly progress: Progress;
  private readonly player: Player;
  private readonly choices: HTMLElement[];
  private next?: number;
  private fix?: Fix;
  private trouble?: Trouble;
  /** There while the walk is under way. */
  private leave?: () => void;
  private drawMap?: (situation: Situation, anew?: boolean) => void;

  constructor(
    private readonly page: HTMLElement,
    private readonly walk: Walk,
    address: string,
  ) {
    const ids = walk.stations.map((station) => station.id);
    this.progress = new Progress(`walk:${location.pathname}`, ids);
    this.player = new Player(part(page, "audio"), () => this.goOn());
    this.choices = walk.stations.map((station) => this.choice(station));
    part(page, "stations").append(...this.choices.map((choice) => create("li", {}, choice)));
    this.on("replay", () => this.progress.shown === undefined || this.choose(this.progress.shown));
    this.on("skip", () => this.skip());
    this.on("restart", () => confirm(t("walking.restart_question")) && this.restart());
    this.on("guidance", () => {
      part(page, "map").scrollIntoView();
      this.drawMap?.(this.situation, true);
    });
    const { shown } = this.progress;
    if (shown !== undefined) showStation(part(page, "station"), walk.stations[shown]);
    if (!isSecureContext) this.trouble = "insecure";
    this.render();
    void import("./WalkMap")
      .then(({ openWalkMap }) => openWalkMap(part(page, "map"), walk, address, (pin) => this.choice(pin)))
      .then((drawMap) => {
        this.drawMap = drawMap;
        this.render();
      })
      .catch(() => (part(page, "map").hidden = true));
  }

  private get situation(): Situation {
    return { done: this.progress.done, next: this.next, fix: this.fix };
  }

  private on(name: string, act: () => unknown): void {
    part(this.page, name).onclick = () => void act();
  }

  private choice({ number, title }: Pin): HTMLElement {
    const properties = { className: "walk-choice", onclick: () => this.choose((number ?? 1) - 1) };
    const heard = create("span", { className: "badge shared", hidden: true }, t("walking.done"));
    return create("button", properties, create("b", {}, `${number}`), create("span", worded(title)), heard);
  }

  private start(): void {
    if (this.leave) return;
    this.player.unlock();
    const stops = [stayAwake()];
    this.leave = () => {
      for (const stop of stops) stop();
      this.leave = this.fix = undefined;
    };
    stops.push(
      follow(
        (fixes) => this.arrive(fixes),
        (trouble) => {
          [this.trouble, this.fix] = [trouble, undefined];
          this.render();
        },
      ),
    );
  }

  private arrive(fixes: Fix[]): void {
    [this.trouble, this.fix] = [undefined, fixes[fixes.length - 1]];
    const stations = reached(this.walk.stations, this.progress.done, fixes);
    if (stations.length) {
      this.progress.reach(stations);
      navigator.vibrate?.(200);
    }
    this.goOn();
  }

  /** A station that is reached never cuts into the one before, nor ends a pause. */
  private goOn(): void {
    const { waiting, done } = this.progress;
    const isFree = this.player.state === "over" || this.player.state === "failed";
    if (isFree && waiting.length) this.play(waiting[0]);
    if (this.player.state === "over" && done.length === this.walk.stations.length) this.leave?.();
    this.render();
  }

  private choose(station: number): void {
    this.start();
    this.play(station);
  }

  private play(number: number): void {
    const [station, article] = [this.walk.stations[number], part(this.page, "station")];
    this.progress.show(number);
    showStation(article, station);
    this.player.play(programmeOf(this.walk, station));
    say(part(this.page, "announcement"), t("walking.now", { number: number + 1, title: station.title.text }));
    article.scrollIntoView();
  }

  private skip(): void {
    if (this.player.hasSound) this.player.skip();
    else if (this.next !== undefined) this.progress.pass(this.next);
    this.goOn();
  }

  private restart(): void {
    this.progress.reset();
    part(this.page, "station").hidden = true;
    this.player.stop();
    this.leave?.();
    this.render();
  }

  /** The key of its label, and what it does. */
  private mainAction(): [string, () => unknown] {
    const { player, next } = this;
    if (player.state === "playing") return ["pause", () => player.pause()];
    if (player.hasSound) return ["resume", () => player.resume()];
    if (next === undefined) return ["restart", () => this.restart()];
    if (this.leave) return ["play_next", () => this.play(next)];
    const begin = () => {
      this.start();
      part(this.page, "map").scrollIntoView();
      this.goOn();
    };
    return [this.progress.done.length ? "continue" : "start", begin];
  }

  private render(): void {
    const { page, player, walk } = this;
    const { done, waiting, shown } = this.progress;
    this.next = waiting[0] ?? inWalkingOrder(walk.stations, done)[0];
    guide(page, walk.stations[this.next], waiting.length > 0, this.fix);
    const count = { done: done.length - waiting.length, count: walk.stations.length };
    say(part(page, "count"), t("walking.progress", count));
    Object.assign(part(page, "progress"), { max: count.count, value: count.done });
    const trouble = player.state === "failed" ? "no_sound" : this.trouble;
    say(part(page, "trouble"), trouble && t(`walking.trouble.${trouble}`));
    part(page, "searching").hidden = !this.leave || Boolean(this.fix ?? this.trouble);
    part(page, "intro").hidden = Boolean(this.leave) || done.length > 0;
    part(page, "audio").hidden = !player.programme?.recordings.length;
    const parts = { number: player.part + 1, count: player.programme?.recordings.length ?? 0 };
    say(part(page, "recording"), parts.count > 1 && t("walking.recording", parts));

    const [label, act] = this.mainAction();
    say(part(page, "act"), t(`walking.${label}`, { number: this.next + 1 }));
    // While the position leads the way, playing ahead of it is the exception.
    part(page, "act").classList.toggle("primary", label !== "play_next" || !this.fix || waiting.length > 0);
    this.on("act", act);
    part(page, "replay").hidden = shown === undefined || !walk.stations[shown].sounds.length;
    part(page, "skip").hidden = !this.leave || (!player.hasSound && this.next === undefined);
    const skipping = t(player.hasSound ? "walking.skip_recording" : "walking.skip_station");
    part(page, "skip").title = skipping;
    part(page, "skip").setAttribute("aria-label", skipping);
    part(page, "restart").hidden = !done.length;
    const isDone = new Set(done);
    for (const [station, choice] of this.choices.entries()) {
      (choice.lastChild as HTMLElement).hidden = !isDone.has(station);
    }
    this.drawMap?.(this.situation);
  }
}
