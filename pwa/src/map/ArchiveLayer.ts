import L from "leaflet";
import {
  type FromDrawer,
  type Look,
  type Origin,
  TILE_PX,
  type ToDrawer,
  type Zxy,
} from "./drawing/protocol";
import { textElement } from "./leaflet";

interface Shown {
  tile: Zxy;
  canvas: HTMLCanvasElement;
  /** Until it is first drawn. */
  done?: L.DoneCallback;
}

/** Shows the tiles that a worker draws from a PMTiles archive. */
export class ArchiveLayer extends L.GridLayer {
  private readonly worker = new Worker(new URL("./drawing/worker.ts", import.meta.url), { type: "module" });
  private readonly shown = new Map<number, Shown>();
  private lastId = 0;

  constructor(
    origin: Origin,
    look: Look,
    pane: string,
    private readonly isOnline: () => boolean,
  ) {
    super({ attribution: textElement(origin.archive.credit).innerHTML, tileSize: TILE_PX, pane, zIndex: 0 });
    this.worker.onmessage = ({ data }) => this.receive(data);
    this.send({ origin, look });
    this.on("tileunload", ({ tile }) => this.forget(tile));
    this.on("remove", () => this.worker.terminate());
  }

  /** Without taking away what is there. */
  drawAgain(isStale = (_: Zxy) => true): void {
    for (const [id, { tile }] of this.shown) {
      if (isStale(tile)) this.send({ draw: id, tile, online: this.isOnline() });
    }
  }

  protected override createTile({ z, x, y }: L.Coords, done: L.DoneCallback): HTMLElement {
    const tile = { z, x, y };
    const canvas = Object.assign(document.createElement("canvas"), { width: 0, height: 0 });
    this.shown.set(++this.lastId, { tile, canvas, done });
    this.send({ draw: this.lastId, tile, online: this.isOnline() });
    return canvas;
  }

  private forget(element: HTMLElement): void {
    for (const [id, { canvas }] of this.shown) {
      if (canvas !== element) continue;
      canvas.width = 0; // Safari is slow to free a canvas, and refuses new ones past a limit.
      this.shown.delete(id);
      this.send({ cancel: id });
    }
  }

  private receive(data: FromDrawer): void {
    if ("stale" in data) {
      this.drawAgain(({ z, x, y }) => data.stale.includes(`${x}:${y}:${z}`));
      return;
    }
    const { picture } = data;
    const shown = this.shown.get(data.drawn);
    if (shown && picture) {
      shown.canvas.width = shown.canvas.height = picture.width;
      shown.canvas.getContext("2d")?.drawImage(picture, 0, 0);
    }
    picture?.close();
    if (shown) {
      shown.done?.(undefined, shown.canvas);
      shown.done = undefined;
    }
  }

  private send(message: ToDrawer): void {
    this.worker.postMessage(message);
  }
}
