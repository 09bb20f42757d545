/** All contributions on one canvas, which is drawn again when the map comes to rest. */
import L from "leaflet";
import { viewOf } from "../../map/leaflet";
import type { Frame } from "../../map/paths";
import { type Cluster, clustered, outlined } from "./arranging";
import type { Figure } from "./figures";

export interface Look {
  colour: string;
  letters: string;
}

/** The share of the view that is drawn beyond each edge, so that panning uncovers no blank. */
const MARGIN = 0.2;
const RADIUS = 15;
const REACH = 22;

const WORLD = L.CRS.EPSG3857.scale(0);
export const placeOf = (x: number, y: number) =>
  L.CRS.EPSG3857.pointToLatLng(L.point(x * WORLD, y * WORLD), 0);
export const boundsOf = ({ left, top, right, bottom }: Frame) =>
  L.latLngBounds(placeOf(left, top), placeOf(right, bottom));

export class FigureCanvas {
  private readonly canvas = document.createElement("canvas");
  private readonly context = this.canvas.getContext("2d") as CanvasRenderingContext2D;
  private readonly overlay: L.SVGOverlay;
  private figures: Figure[] = [];
  private chosen?: Figure;
  private clusters: Cluster[] = [];
  private outlines: [Figure, Path2D][] = [];
  private view?: ReturnType<typeof viewOf>;
  private request = 0;

  constructor(
    private readonly map: L.Map,
    private readonly lookOf: (category: string) => Look,
  ) {
    // This overlay takes any element, and moves and scales it with the map.
    this.overlay = L.svgOverlay(this.canvas as unknown as SVGElement, map.getBounds(), {
      className: "figure-canvas",
    });
    this.overlay.addTo(map.on("moveend", this.drawSoon));
  }

  show(figures: Figure[], chosen?: Figure): void {
    this.figures = figures;
    this.chosen = chosen;
    this.drawSoon();
  }

  /** What a tap at this place means: a marker's members, else a line, else an area. */
  at(place: L.LatLng): Figure[] {
    if (!this.view) return [];
    const { frame, pixel } = this.view;
    const { x, y } = L.CRS.EPSG3857.latLngToPoint(place, 0).divideBy(WORLD);
    const cluster = this.clusters.find((near) => Math.hypot(near.x - x, near.y - y) < REACH * pixel);
    if (cluster) return cluster.members;
    const point = [(x - frame.left) / pixel, (y - frame.top) / pixel] as const;
    this.context.resetTransform();
    this.context.lineWidth = REACH;
    const hit =
      this.outlines.find(([, path]) => this.context.isPointInStroke(path, ...point)) ??
      this.outlines.find(
        ([{ kind }, path]) => kind === "Polygon" && this.context.isPointInPath(path, ...point),
      );
    return hit ? [hit[0]] : [];
  }

  private readonly drawSoon = () => {
    cancelAnimationFrame(this.request);
    this.request = requestAnimationFrame(() => this.draw());
  };

  private draw(): void {
    const { canvas, context, chosen } = this;
    this.view = viewOf(this.map, MARGIN);
    const { frame, pixel } = this.view;
    const sharpness = Math.min(2, devicePixelRatio);
    const [width, height] = [frame.right - frame.left, frame.bottom - frame.top].map((side) =>
      Math.round((side / pixel) * sharpness),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    context.scale(sharpness, sharpness);
    Object.assign(context, { lineJoin: "round", textAlign: "center", textBaseline: "middle" });
    context.font = "700 14px system-ui, sans-serif";
    this.overlay.setBounds(boundsOf(frame));

    const others = chosen ? this.figures.filter(({ id }) => id !== chosen.id) : this.figures;
    const own = chosen ? [chosen] : [];
    const onCanvas = (x: number, y: number) => [(x - frame.left) / pixel, (y - frame.top) / pixel] as const;
    this.outlines = [...outlined(others, frame, pixel), ...own].map((figure) => {
      const path = new Path2D();
      for (let at = 0; at < figure.points.length; at += 2)
        path.lineTo(...onCanvas(figure.points[at], figure.points[at + 1]));
      if (figure.kind === "Polygon") path.closePath();
      this.drawOutline(figure, path);
      return [figure, path];
    });
    this.clusters = [...clustered(own, frame, pixel), ...clustered(others, frame, pixel)];
    for (const { x, y, members } of [...this.clusters].reverse()) this.drawMarker(members, ...onCanvas(x, y));
    canvas.dataset.drawn = String(this.clusters.reduce((sum, { members }) => sum + members.length, 0));
  }

  private drawOutline(figure: Figure, path: Path2D): void {
    const { context } = this;
    context.fillStyle = this.lookOf(figure.category).colour;
    context.globalAlpha = 0.18;
    if (figure.kind === "Polygon") context.fill(path);
    context.globalAlpha = 1;
    const width = figure === this.chosen ? 6 : 3;
    // The white edge sets it off from a dark map.
    Object.assign(context, { strokeStyle: "white", lineWidth: width + 2 }).stroke(path);
    Object.assign(context, { strokeStyle: context.fillStyle, lineWidth: width }).stroke(path);
  }

  /** A cluster is white with a number, one contribution has its category's colour and letters. */
  private drawMarker(members: Figure[], x: number, y: number): void {
    const { context } = this;
    const [first] = members;
    const isCluster = members.length > 1;
    const { colour, letters } = isCluster
      ? { colour: "#24291f", letters: String(members.length) }
      : this.lookOf(first.category);
    const [inside, edge] = isCluster || first.hidden ? ["white", colour] : [colour, "white"];
    context.beginPath();
    context.arc(x, y, RADIUS + (first === this.chosen ? 4 : 0.4 * letters.length ** 2), 0, 2 * Math.PI);
    context.setLineDash(!isCluster && first.hidden ? [4, 3] : []);
    Object.assign(context, { fillStyle: inside, strokeStyle: edge, lineWidth: 2.5 }).fill();
    context.stroke();
    context.setLineDash([]);
    Object.assign(context, { fillStyle: edge }).fillText(letters, x, y + 1);
  }
}
