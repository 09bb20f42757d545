import { useEffect, useState } from "preact/hooks";
import { problemOf } from "../device/client";
import { online } from "../device/signal";

const PAUSE_MS = 150;

/** The text once typing has paused. */
export function useTyped(text: string): string {
  const [typed, setTyped] = useState(text.trim());
  useEffect(() => {
    const timer = setTimeout(() => setTyped(text.trim()), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return typed;
}

/** The server's answer to this very query. There is none for an empty one, nor without signal. */
export function useFinds<T>(query: string, find: () => Promise<T>): T | undefined {
  const [found, setFound] = useState<{ query: string; finds: T }>();
  const hasSignal = online.value;
  useEffect(() => {
    let wanted = true;
    if (query && hasSignal) find().then((finds) => wanted && setFound({ query, finds }), problemOf);
    return () => {
      wanted = false;
    };
  }, [query, hasSignal]);
  return found?.query === query ? found.finds : undefined;
}
