import { Copy, Pencil } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { call } from "../device/client";
import type { CodeInfo, RouteCard } from "../generated/device";
import { usePolled } from "../sharing/usePolled";
import { t } from "../shell/language";
import { stopwatch, timeOfDay } from "../shell/units";
import { Dialog } from "../ui/Dialog";
import { Notice, ProblemNotice, Waiting } from "../ui/Notice";
import { confirm } from "../ui/questions";
import { CodeChooser } from "./CodeChooser";
import { CodeWheels } from "./CodeWheels";
import { EditingChoice } from "./EditingChoice";
import { People, unsentWarning } from "./People";

export function GroupDialog({ card, onClose }: { card: RouteCard; onClose(): void }) {
  const route_id = card.id;
  const { data: group, problem, reload, run } = usePolled(() => call("group", { route_id }), route_id);
  const [choosing, setChoosing] = useState(false);
  const [copied, setCopied] = useState("");
  const info = group?.code;

  const closeGroup = async () => {
    const question = { title: t("group.close_title"), text: t("group.close_text"), yes: t("group.close") };
    const { people, silent } = await call("group", { route_id }); // The last poll may be seconds old.
    if (!(await confirm({ ...question, warning: unsentWarning(people.members, silent), destroys: true })))
      return;
    await call("close_group", { route_id });
    onClose();
  };
  const startEditing = () => {
    void call("announce_editing", { route_id });
    onClose();
  };
  if (choosing) {
    return (
      <CodeChooser
        store={(code) => call("set_code", { route_id, code }).then(reload)}
        onStored={() => setChoosing(false)}
        onClose={() => setChoosing(false)}
      />
    );
  }
  return (
    <Dialog wide title={t("group.title")} onClose={onClose}>
      {!group && !problem && <Waiting>{t("loading")}</Waiting>}
      {group && !info && <Notice>{t("group.no_code")}</Notice>}
      {info && (
        <>
          <CodeWheels code={info.code} />
          <div class="invitation">
            <img
              class="qr"
              src={`/api/routes/${route_id}/code/qr.svg?${info.code.join("")}`}
              alt={t("code.qr")}
            />
            <div class="stack">
              <Countdown
                info={info}
                onRenew={() => run(() => call("set_code", { route_id, code: info.code }))}
              />
              <p class="quiet small">{t(info.behind_door ? "door.closed" : "code.how")}</p>
              <button
                type="button"
                onClick={() => navigator.clipboard.writeText(group.emoji).then(() => setCopied(group.emoji))}
              >
                <Copy />
                {t(copied === group.emoji ? "code.copied" : "code.copy")} <span>{group.emoji}</span>
              </button>
            </div>
          </div>
        </>
      )}
      {group && <People routeId={route_id} group={group} run={run} />}
      {group && <EditingChoice card={card} />}
      <ProblemNotice problem={problem} />
      {group && (
        <div class="actions">
          <button type="button" class="plain destroys" onClick={() => run(closeGroup)}>
            {t("group.close")}
          </button>
          <button type="button" onClick={() => setChoosing(true)}>
            {t(info ? "code.change" : "code.choose")}
          </button>
          <button type="button" class="primary" onClick={startEditing}>
            <Pencil />
            {t("group.edit")}
          </button>
        </div>
      )}
    </Dialog>
  );
}

function Countdown({ info, onRenew }: { info: CodeInfo; onRenew(): void }) {
  const [now, setNow] = useState(Date.now());
  // Measured from the server's own time, since a phone's clock can be wrong.
  const end = useMemo(() => Date.now() / 1000 + info.admits_until - info.now, [info]);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const left = Math.min(end - now / 1000, info.admits_until - info.now);
  if (left <= 0) {
    return (
      <>
        <p>{t("code.lapsed")}</p>
        <button type="button" onClick={onRenew}>
          {t("code.renew")}
        </button>
      </>
    );
  }
  return (
    <p>
      <span class="countdown" role="timer">
        {stopwatch(left)}
      </span>
      {t("code.until", { time: timeOfDay(end) })}
    </p>
  );
}
