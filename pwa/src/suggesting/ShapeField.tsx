import L from "leaflet";
import { Crosshair, LocateFixed, MapPin, Pentagon, Spline, Undo2 } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Fix } from "../generated/device";
import { latLng, position } from "../map/leaflet";
import { type MapRef, useLayer } from "../map/useLayer";
import type { Words } from "./ContributionForm";
import { type Kind, pointsOf, type Shape, shapeOf } from "./shape";

const ICONS = { Point: MapPin, LineString: Spline, Polygon: Pentagon };
const CLOSE_ZOOM = 17;
const CORNER = L.divIcon({ className: "sketch-corner", iconSize: [20, 20] });

interface Props {
  t: Words;
  map: MapRef;
  shape: Shape;
  onChange(shape: Shape): void;
}

/** Points are set by a tap, at the cross or at the position. Dragging one is never needed. */
export function ShapeField({ t, map, shape, onChange }: Props) {
  const kind = shape.type;
  const points = pointsOf(shape);
  const [finding, setFinding] = useState<"seeking" | "no_position" | Fix["accuracy_m"]>();
  // A line that becomes a point keeps its other points, so that changing back loses nothing.
  const aside = useRef<number[][]>([]);
  const change = (next: number[][], type = kind) => {
    setFinding(undefined);
    onChange(shapeOf(type, next));
  };
  const changeKind = (type: Kind) => {
    const all = [...aside.current, ...points];
    aside.current = type === "Point" ? all.slice(0, -1) : [];
    change(all, type);
  };
  const actions = {
    add: (at: L.LatLng) => change([...points, position(at)]),
    move: (index: number, to: L.LatLng) => change(points.map((old, n) => (n === index ? position(to) : old))),
    undo: () => change(points.slice(0, -1)),
  };
  // For handlers that outlive a render. A position can come after the form has gone.
  const latest = useRef<typeof actions | undefined>(actions);
  latest.current = actions;

  useEffect(() => {
    const shown = map.current;
    if (!shown) return;
    const element = shown.getContainer();
    const handlers: L.LeafletEventHandlerFnMap = {
      click: ({ latlng }) => latest.current?.add(latlng),
      keydown: ({ originalEvent: { key, target } }) => {
        if (target === element && key === "Enter") latest.current?.add(shown.getCenter());
        if (target === element && key === "Backspace") latest.current?.undo();
      },
    };
    shown.on(handlers).doubleClickZoom.disable();
    element.classList.add("sketching");
    const bounds = L.latLngBounds(points.map(latLng));
    if (points.length) shown.fitBounds(bounds, { maxZoom: CLOSE_ZOOM, padding: [40, 40], animate: false });
    return () => {
      latest.current = undefined;
      shown.off(handlers).doubleClickZoom.enable();
      element.classList.remove("sketching");
    };
  }, []);

  useLayer(map, () => {
    const style = { className: `sketch-${kind}`, interactive: false };
    const outline =
      kind === "Polygon" ? L.polygon(points.map(latLng), style) : L.polyline(points.map(latLng), style);
    const corners = points.map((point, index) => {
      const corner = L.marker(latLng(point), { icon: CORNER, draggable: true, keyboard: false });
      return corner.on("dragend", () => latest.current?.move(index, corner.getLatLng()));
    });
    return L.layerGroup([outline, ...corners]);
  }, [JSON.stringify(shape)]);

  const locate = () => {
    setFinding("seeking");
    navigator.geolocation.getCurrentPosition(
      ({ coords }) => {
        if (!latest.current || !map.current) return;
        const here = L.latLng(coords.latitude, coords.longitude);
        map.current.setView(here, Math.max(CLOSE_ZOOM, map.current.getZoom()), { animate: false });
        latest.current.add(here);
        setFinding(coords.accuracy);
      },
      () => setFinding("no_position"),
      { enableHighAccuracy: true, timeout: 30_000 },
    );
  };

  return (
    <fieldset class="shape-field">
      <legend class="unseen">{t("suggest.place")}</legend>
      <div class="kinds">
        {(Object.keys(ICONS) as Kind[]).map((type) => {
          const Icon = ICONS[type];
          return (
            <label key={type}>
              <input type="radio" name="kind" checked={type === kind} onChange={() => changeKind(type)} />
              <span>
                <Icon />
                {t(`suggest.${type}`)}
              </span>
            </label>
          );
        })}
      </div>
      <p class="quiet small">
        {t(`suggest.${kind}_hint`)} <span class="keyboard-hint">{t("suggest.keys")}</span>
      </p>
      <div class="sketch-tools">
        <button type="button" onClick={() => map.current && actions.add(map.current.getCenter())}>
          <Crosshair />
          {t("suggest.at_cross")}
        </button>
        <button type="button" onClick={locate}>
          {finding === "seeking" ? <span class="spinner" /> : <LocateFixed />}
          {t("suggest.here")}
        </button>
        <button type="button" disabled={!points.length} onClick={actions.undo}>
          <Undo2 />
          {t("suggest.undo")}
        </button>
      </div>
      <p class="small sketch-state" role="status">
        {points.length ? t("suggest.points", { count: points.length }) : t("suggest.no_points")}{" "}
        {typeof finding === "number"
          ? t("suggest.accuracy", { metres: Math.ceil(finding) })
          : finding && t(`suggest.${finding}`)}
      </p>
    </fieldset>
  );
}
