import { useEffect, useMemo, useState } from "preact/hooks";
import { problemOf } from "../device/client";
import { coalesced, type Query } from "../device/queries";
import { useAction } from "../ui/useAction";

const POLL_MS = 3_000;

export type Run = (work: () => Promise<unknown>) => Promise<void>;

/** What only the server knows. It is asked again without a sign of it, and after each `run`. */
export function usePolled<T>(load: () => Promise<T>, key = "") {
  const [state, setState] = useState<Query<T>>({});
  const action = useAction();
  const reload = useMemo(
    () =>
      coalesced(() =>
        load().then(
          (data) => setState({ data }),
          (error) => setState(({ data }) => ({ data, problem: problemOf(error) })),
        ),
      ),
    [key],
  );
  useEffect(() => {
    void reload();
    const timer = setInterval(() => document.hidden || reload(), POLL_MS);
    return () => clearInterval(timer);
  }, [reload]);
  const run: Run = (work) => action.run(work, reload);
  return { data: state.data, problem: action.problem ?? state.problem, reload, run };
}
