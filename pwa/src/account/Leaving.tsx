/** Finishing on this device, and deleting an account. Both first say what would be lost. */
import { KeyRound, Send } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../device/client";
import { status, useQuery } from "../device/queries";
import { online } from "../device/signal";
import { openSession } from "../editing/useSession";
import type { Holding } from "../generated/device";
import { sendMany } from "../outbox/sending";
import { WalksEnd } from "../publishing/standing";
import { SaveRescueButton } from "../rescue/RescueButtons";
import { SendProgress } from "../shell/Banners";
import { t } from "../shell/language";
import { Dialog } from "../ui/Dialog";
import { Notice, ProblemNotice, Waiting } from "../ui/Notice";
import { confirm } from "../ui/questions";
import { complain } from "../ui/toasts";
import { useAction } from "../ui/useAction";
import { Form } from "./forms";
import { close, me, needSignal, show } from "./signing";

const KINDS = ["changes", "drafts", "tray_files", "routes"] as const;

async function finish(everywhere: boolean): Promise<void> {
  await openSession.value?.settle();
  const here = await call("belongings", {});
  const question = { title: t("finish.lose_title"), text: t("finish.lose_text"), yes: t("finish.lose_yes") };
  if (KINDS.some((kind) => here[kind]) && !(await confirm({ ...question, destroys: true }))) return;
  // Before the command, since the page starts again as soon as that has cleared the device.
  localStorage.clear();
  indexedDB.deleteDatabase("trailkeep-map"); // Unsent input on the public map.
  await call("finish", { everywhere });
}

export function FinishDialog({ everywhere = false }: { everywhere?: boolean }) {
  const here = useQuery("belongings", {}).data;
  const action = useAction();
  const { sendable, progress, profile } = status.value ?? {};
  const work = KINDS.filter((kind) => here?.[kind]).map((kind) =>
    t(`count.${kind}`, { count: here?.[kind] }),
  );
  const guest = me.value?.role === "guest" ? me.value : undefined;
  const title = t(everywhere ? "sessions.everywhere" : "finish.title");
  return (
    <Dialog title={title} onClose={close}>
      <Form action={action} yes={everywhere ? title : t("finish.yes")} submit={() => finish(everywhere)}>
        <p>{t(me.value?.email ? "finish.account" : "finish.text")}</p>
        {work.length > 0 && (
          <>
            <Notice tone="warning">{t("finish.work", { list: work.join(", ") })}</Notice>
            {progress && <SendProgress progress={progress} />}
            <div class="actions">
              {Boolean(sendable) && online.value && !profile?.stranded && (
                <button
                  type="button"
                  disabled={Boolean(progress)}
                  onClick={() => sendMany(null).catch(complain)}
                >
                  <Send />
                  {t("send_all")}
                </button>
              )}
              {Boolean(here?.drafts) && me.value?.email && online.value && (
                <button type="button" onClick={show("drafts")}>
                  {t("finish.drafts")}
                </button>
              )}
              <SaveRescueButton />
            </div>
          </>
        )}
        {guest && (
          <Notice
            tone="warning"
            action={
              Boolean(here?.owned) && (
                <button type="button" onClick={show("key")}>
                  <KeyRound />
                  {t("key.title")}
                </button>
              )
            }
          >
            {here?.owned ? t("finish.guest_owns", { count: here.owned }) : t("finish.guest")}
          </Notice>
        )}
        {!online.value && !everywhere && <p class="quiet">{t("finish.offline")}</p>}
      </Form>
    </Dialog>
  );
}

export function DeleteDialog() {
  const [holdings, setHoldings] = useState<Holding[]>();
  const [loading, action] = [useAction(), useAction()];
  useEffect(() => void loading.run(() => call("holdings", {}), setHoldings), []);
  const submit = async (choices: Record<string, string>) => {
    const question = { title: t("farewell.sure"), text: t("farewell.final"), yes: t("farewell.yes") };
    const heirs = Object.fromEntries(Object.entries(choices).filter(([, heir]) => heir !== "nobody"));
    if (await confirm({ ...question, destroys: true })) await call("delete_account", { farewell: { heirs } });
  };
  const alone = holdings?.filter(({ others }) => !others).length;
  const unsent = (status.value?.unsent ?? 0) + (status.value?.in_trays ?? 0);
  return (
    <Dialog title={t("farewell.title")} onClose={close}>
      <ProblemNotice problem={loading.problem} />
      {loading.busy && <Waiting>{t("loading")}</Waiting>}
      {holdings && (
        <Form action={action} yes={t("farewell.title")} destroys submit={submit}>
          <p>
            {t("farewell.text")} {Boolean(alone) && t("farewell.alone", { count: alone })}{" "}
            <a href="/api/me/export" download onClick={needSignal}>
              {t("account.export")}
            </a>
          </p>
          <WalksEnd />
          {holdings.map((holding) => holding.others > 0 && <HeirChoice key={holding.id} holding={holding} />)}
          {unsent > 0 && (
            <Notice tone="warning" action={<SaveRescueButton />}>
              {t("farewell.unsent")}
            </Notice>
          )}
        </Form>
      )}
    </Dialog>
  );
}

/** Nothing is preselected: other people lose their work if it is deleted. */
function HeirChoice({ holding: { id, title, others, editors } }: { holding: Holding }) {
  return (
    <div class="field">
      <label for={`heir-${id}`}>{title}</label>
      <select id={`heir-${id}`} name={id} required>
        <option value="">{t("farewell.choose")}</option>
        {editors.map((editor) => (
          <option key={editor.id} value={editor.id}>
            {t("farewell.heir", { name: editor.name })}
          </option>
        ))}
        <option value="nobody">{t("farewell.erase", { count: others })}</option>
      </select>
    </div>
  );
}
