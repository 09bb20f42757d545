import { CircleCheck, Send } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { status, useQuery } from "../device/queries";
import { online } from "../device/signal";
import { RescueSection } from "../rescue/RescueButtons";
import { t } from "../shell/language";
import { links } from "../shell/navigation";
import { offlineReady } from "../shell/offline";
import { size } from "../shell/units";
import { SuggestionCard } from "../suggesting/SuggestionCard";
import { TrayNotice } from "../tray/TrayNotice";
import { Notice, ProblemNotice, Waiting } from "../ui/Notice";
import { complain } from "../ui/toasts";
import { ChangeCard } from "./ChangeCard";
import { sendMany } from "./sending";

export function Unsent() {
  const { data: changes, problem } = useQuery("outbox", {});
  const { data: trays } = useQuery("trays", {});
  const { data: suggestions } = useQuery("suggestions", {});
  const count = changes && suggestions && changes.length + suggestions.length;
  const sending = Boolean(status.value?.progress);
  return (
    <main class="page narrow">
      <h1>{t("unsent.title")}</h1>
      <ProblemNotice problem={problem} />
      {!changes && !problem && <Waiting>{t("loading")}</Waiting>}
      {trays?.map((tray) => (
        <TrayNotice key={tray.route_id} tray={tray} />
      ))}
      {status.value?.walking && <Notice>{t("walk.unsent")}</Notice>}
      {count === 0 && trays?.length === 0 && !status.value?.walking && (
        <div class="empty-state">
          <CircleCheck />
          <p>{t("unsent.none")}</p>
          <a class="button" href={links.home}>
            {t("home.back")}
          </a>
        </div>
      )}
      {Boolean(count) && (
        <>
          {online.value ? <p class="quiet">{t("unsent.intro")}</p> : <Notice>{t("unsent.offline")}</Notice>}
          <ul class="stack">
            {changes?.map((change) => (
              <ChangeCard key={change.id} change={change} sending={sending} />
            ))}
            {suggestions?.map((suggestion) => (
              <SuggestionCard key={suggestion.id} suggestion={suggestion} sending={sending} />
            ))}
          </ul>
        </>
      )}
      <RescueSection />
      <Space after={count} />
      {Boolean(status.value?.sendable) && online.value && (
        <div class="page-footer actions">
          <button
            type="button"
            class="primary"
            disabled={sending}
            onClick={() => sendMany(null).catch(complain)}
          >
            <Send />
            {t("send_all")}
          </button>
        </div>
      )}
    </main>
  );
}

function Space({ after }: { after: unknown }) {
  const [estimate, setEstimate] = useState<StorageEstimate>();
  // Safari 16 has no estimate, and WebKitGTK no storage manager.
  useEffect(() => void navigator.storage?.estimate?.().then(setEstimate), [after]);
  return (
    <p class="quiet small">
      {estimate &&
        `${t("space.used", { used: size(estimate.usage ?? 0), quota: size(estimate.quota ?? 0) })} `}
      {t(offlineReady.value ? "offline.ready" : "offline.preparing")}
    </p>
  );
}
