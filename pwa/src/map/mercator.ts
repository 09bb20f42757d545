const LIMIT = 85.0511287798;

/** On a world that is 1 wide and 1 high. For workers, where Leaflet cannot run. */
export function mercator(lon: number, lat: number): [number, number] {
  const radians = (Math.max(-LIMIT, Math.min(LIMIT, lat)) * Math.PI) / 180;
  return [0.5 + lon / 360, 0.5 - Math.atanh(Math.sin(radians)) / (2 * Math.PI)];
}
