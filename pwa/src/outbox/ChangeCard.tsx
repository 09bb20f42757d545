import { CopyPlus, GitCompareArrows, Pencil, Plus, Send, Users } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../device/client";
import { useQuery } from "../device/queries";
import { online } from "../device/signal";
import { formClosed } from "../editing/useSession";
import type { ChangeView } from "../generated/device";
import { StationBody } from "../route/StationBody";
import { type Message, t } from "../shell/language";
import { go, links } from "../shell/navigation";
import { age } from "../shell/units";
import { partName } from "../translations/languages";
import { Translations } from "../translations/Translations";
import { Dialog } from "../ui/Dialog";
import { DiscardButton } from "../ui/DiscardButton";
import { Notice, ProblemNotice } from "../ui/Notice";
import { confirm } from "../ui/questions";
import { complain, toast } from "../ui/toasts";
import { useAction } from "../ui/useAction";
import { explainFor, isHindered } from "./explainFor";
import { sendOne } from "./sending";

export function ChangeCard({ change, sending }: { change: ChangeView; sending: boolean }) {
  const { id: change_id, content, obstacle } = change;
  const [copying, setCopying] = useState(false);
  const action = useAction();
  const stranded = [
    "access_lost",
    "view_only",
    "station_removed",
    "under_review",
    "route_published",
  ].includes(obstacle?.code ?? "");
  const busy = sending || action.busy || change.walking;
  const title = content.title || t("station.untitled");
  const wholeRoute = content.kind === "route" && change.action === "new";

  const send = () =>
    action.run(
      () => sendOne(change_id),
      (result) => result === "compare" && go(links.compare(change_id)),
    );
  const discard = async () => {
    const text = t(
      change.after_restore ? "discard.restore_text" : wholeRoute ? "discard.route_text" : "discard.text",
    );
    if (
      !(await confirm({
        title: t("discard.title", { name: title }),
        text,
        yes: t("discard"),
        destroys: true,
      }))
    )
      return;
    await formClosed();
    await call("discard", { change_id });
  };
  const summary = [
    t(`change.${content.kind}_${change.action}` as Message),
    change.action === "changed" && change.fields.map(partName).join(", "),
  ];
  return (
    <li class="card change" aria-label={title}>
      <p class="eyebrow">{change.route_title}</p>
      <h2>{title}</h2>
      <p class="quiet">
        {summary.filter(Boolean).join(": ")} · {age(change.edited_at)}
      </p>
      {change.after_restore && <Notice>{t("restore.change")}</Notice>}
      {obstacle && !(change.after_restore && obstacle.code === "stale") && (
        <Notice tone="warning">
          {explainFor(content, obstacle)}{" "}
          {(stranded || obstacle.code === "not_your_station") && t("change.stays")}
        </Notice>
      )}
      {action.problem?.code !== obstacle?.code && <ProblemNotice problem={action.problem} />}
      <ChangeContent change={change} open={stranded} />
      <div class="buttons">
        {obstacle?.code === "stale" ? (
          <a class="button primary" href={links.compare(change_id)}>
            <GitCompareArrows />
            {t("change.compare")}
          </a>
        ) : (
          !stranded &&
          !isHindered(obstacle) &&
          online.value && (
            <button type="button" disabled={busy} onClick={send}>
              <Send />
              {t("send")}
            </button>
          )
        )}
        {obstacle?.code === "access_lost" && online.value && (
          <a class="button" href={links.join}>
            <Users />
            {t("change.join")}
          </a>
        )}
        {obstacle?.code === "station_removed" && (
          <button
            type="button"
            disabled={busy}
            onClick={() => action.run(() => call("keep_as_new_station", { change_id }))}
          >
            <Plus />
            {t("change.as_new")}
          </button>
        )}
        {stranded || obstacle?.code === "not_your_station" ? (
          <button type="button" onClick={() => setCopying(true)}>
            <CopyPlus />
            {t("change.copy")}
          </button>
        ) : (
          <a class="button" href={links.edit(change.route_id, change.station_id, change_id)}>
            <Pencil />
            {t("edit")}
          </a>
        )}
        <DiscardButton disabled={busy} onClick={() => action.run(discard)} />
      </div>
      {copying && <CopyDialog change={change} onClose={() => setCopying(false)} />}
    </li>
  );
}

function ChangeContent({ change: { content, route_id }, open }: { change: ChangeView; open: boolean }) {
  const [shown, setShown] = useState(open);
  const counts = content.kind === "station" && [
    content.photos.length > 0 && t("count.photos", { count: content.photos.length }),
    content.recordings.length > 0 && t("count.recordings", { count: content.recordings.length }),
  ];
  return (
    <details open={open} onToggle={(event) => setShown(event.currentTarget.open)}>
      <summary>{[t("change.show"), ...(counts || [])].filter(Boolean).join(" · ")}</summary>
      {shown && content.kind === "station" && <StationBody routeId={route_id} content={content} />}
      {shown && content.kind === "route" && <p class="prose">{content.description}</p>}
      {shown && <Translations routeId={route_id} content={content} />}
    </details>
  );
}

function CopyDialog({ change, onClose }: { change: ChangeView; onClose(): void }) {
  const routes = useQuery("routes", {}).data ?? [];
  const drafts = change.station_id ? routes.filter((route) => route.place === "local") : [];
  const copy = (draft_id: string | null) =>
    call("copy_to_draft", { change_id: change.id, draft_id }).then((routeId) => {
      toast(t("change.copied"));
      go(links.route(routeId));
    }, complain);
  return (
    <Dialog title={t("change.copy")} onClose={onClose}>
      <div class="stack">
        <button type="button" class="primary" onClick={() => copy(null)}>
          {t("change.copy_new")}
        </button>
        {drafts.map((draft) => (
          <button type="button" key={draft.id} onClick={() => copy(draft.id)}>
            {draft.content.title}
          </button>
        ))}
      </div>
    </Dialog>
  );
}
