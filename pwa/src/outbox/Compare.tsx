import { Send } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../device/client";
import { status, useQuery } from "../device/queries";
import { online, useLive } from "../device/signal";
import type { Commands, Comparison } from "../generated/device";
import { t } from "../shell/language";
import { links, moveOn } from "../shell/navigation";
import { Notice, ProblemNotice, Waiting } from "../ui/Notice";
import { complain, toast } from "../ui/toasts";
import { useAction } from "../ui/useAction";
import { CompareRow, RemovalRow } from "./CompareRow";
import { sendOne } from "./sending";

type Choices = Commands["choose"]["takes"]["choices"];

export function Compare({ changeId }: { changeId: string }) {
  const { data: latest, problem } = useQuery("compare", { change_id: changeId });
  // The table holds still while a person reads it. Python refuses choices made on an outdated one.
  const [shown, setShown] = useState<Comparison>();
  const [renewed, setRenewed] = useState(false);
  useEffect(() => setShown((before) => before ?? latest), [latest]);
  useLive(shown?.route_id ?? "", Boolean(shown));
  const renew = (comparison: Comparison) => {
    setShown(comparison);
    setRenewed(true);
    scrollTo(0, 0);
  };
  return (
    <main class="page compare">
      <h1>{shown ? t("compare.title", { name: shown.title }) : t("change.compare")}</h1>
      {renewed && <Notice tone="warning">{t("compare.renewed")}</Notice>}
      {shown && problem?.code !== "access_lost" ? (
        <Table key={shown.shown} comparison={shown} onOutdated={renew} />
      ) : problem ? (
        <>
          <ProblemNotice problem={problem} />
          <a class="button" href={links.unsent}>
            {t("unsent.title")}
          </a>
        </>
      ) : (
        <Waiting>{t("loading")}</Waiting>
      )}
    </main>
  );
}

interface TableProps {
  comparison: Comparison;
  onOutdated(comparison: Comparison): void;
}

function Table({ comparison, onOutdated }: TableProps) {
  const { change_id, route_id, station_id, rows } = comparison;
  const [{ choices, written }, setInput] = useState({
    choices: comparison.choices,
    written: comparison.texts,
  });
  const keeping = useRef<Promise<unknown>>(undefined);
  const enter = (chosen: Choices, typed: Record<string, string> = {}) => {
    const input = { choices: { ...choices, ...chosen }, written: { ...written, ...typed } };
    setInput(input);
    keeping.current = call("keep_picks", { change_id, rows, choices: input.choices, texts: input.written });
    keeping.current.catch(complain);
  };
  const [remove, setRemove] = useState(comparison.removing ? undefined : false);
  const stored = useRef("");
  const action = useAction();
  const texts = Object.fromEntries(
    rows.flatMap((row) =>
      row.kind === "text" ? [[row.key, written[row.key] ?? row.merged ?? row.mine]] : [],
    ),
  );
  const open = remove === undefined ? 1 : remove ? 0 : rows.filter((row) => !choices[row.key]).length;
  const decision = { change_id, shown: comparison.shown, choices, texts, remove: Boolean(remove) };

  const allMine = () => {
    // What only the other person changed is nothing of mine, and may be several screens further down.
    enter(
      Object.fromEntries(rows.filter((row) => row.changer !== "current").map((row) => [row.key, "mine"])),
    );
    setRemove(comparison.removing);
  };
  /** False if the server has moved on, in which case the table is renewed. */
  const store = async () => {
    if (stored.current === JSON.stringify(decision)) return true;
    const now = await call("compare", { change_id });
    if (now.shown !== comparison.shown) return void onOutdated(now);
    await call("choose", decision);
    stored.current = JSON.stringify(decision);
    return true;
  };
  const send = () =>
    action.run(
      async () => (await store()) && sendOne(change_id),
      async (result) => {
        if (result === "sent") moveOn(links.view(route_id, remove ? null : station_id));
        if (result === "stopped") moveOn(links.unsent);
        if (result === "compare") onOutdated(await call("compare", { change_id }));
      },
    );
  // Choices that are only the suggested ones are not stored: the person may just have been looking.
  const touched = rows.some((row) => choices[row.key] !== (row.suggested ?? undefined) || row.key in written);
  const keep = () =>
    action.run(
      async () => {
        await keeping.current;
        return open > 0 || !touched || store();
      },
      (done) => {
        if (!done) return;
        if (!status.value?.storage_failure) toast(t("form.kept"));
        moveOn(links.unsent);
      },
    );

  return (
    <>
      <div class="row wrap">
        <p class="grow quiet">{t(comparison.after_restore ? "restore.intro" : "compare.intro")}</p>
        <button type="button" onClick={allMine}>
          {t("compare.all_mine")}
        </button>
      </div>
      {comparison.removing && <RemovalRow remove={remove} onChoose={setRemove} />}
      {rows.map((row) => (
        <CompareRow
          key={row.key}
          comparison={comparison}
          row={row}
          disabled={Boolean(remove) || action.busy}
          choice={choices[row.key]}
          text={texts[row.key]}
          onChoose={(choice) => enter({ [row.key]: choice })}
          onText={(text) => enter({}, { [row.key]: text })}
        />
      ))}
      <div class="page-footer">
        <ProblemNotice problem={action.problem} />
        <p class="whereabouts" role="status">
          {open ? t("compare.open", { count: open }) : t(online.value ? "compare.ready" : "compare.offline")}
        </p>
        <div class="actions">
          <button type="button" disabled={action.busy} onClick={keep}>
            {t("compare.keep")}
          </button>
          <button
            type="button"
            class="primary"
            disabled={open > 0 || action.busy || !online.value}
            onClick={send}
          >
            <Send />
            {t("send")}
          </button>
        </div>
      </div>
    </>
  );
}
