/** What the scripts read of `walks/shapes.py`. */
import type { Position } from "./walking/deciding";

export interface Words {
  text: string;
  language: string;
  direction: string;
}

export interface Pin {
  address: string;
  number: number | null;
  title: Words;
  position: Position | null;
}

export interface Station extends Pin {
  id: string;
  radius_m: number;
  text: Words;
  photos: { caption: Words; sizes: { address: string; width: number; height: number }[] }[];
  sounds: { address: string; transcript: Words }[];
}

export interface Chart {
  stations: Pin[];
  path: Position[][];
}

export interface Walk extends Chart {
  title: Words;
  stations: Station[];
}

export async function load<T extends Chart>(address: string): Promise<T> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`The server answered ${response.status}`);
  return response.json();
}
