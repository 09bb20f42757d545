import { call } from "../device/client";
import { status, useQuery } from "../device/queries";
import { t } from "../shell/language";
import { Notice } from "../ui/Notice";
import { confirm } from "../ui/questions";
import { complain } from "../ui/toasts";
import { show } from "./signing";

async function discard(): Promise<void> {
  const question = { title: t("away.discard_title"), text: t("away.discard_text"), yes: t("discard") };
  if (await confirm({ ...question, destroys: true })) await call("discard_work_put_away", {});
}

/** About work that its owner cannot reach just now. Of someone else's, it tells only that there is some. */
export function WorkNotices() {
  const isPutAway = useQuery("has_work_put_away", {}).data;
  const cutOff = useQuery("belongings", {}).data?.routes;
  const { profile, unsent, in_trays } = status.value ?? {};
  const isStranded = profile?.stranded && Boolean(unsent || in_trays || cutOff);
  // Until a new session is asked for, a cookie that is gone looks like a restore, which needs no key.
  const isUnknown = Boolean(cutOff) && profile?.holder && !profile.me;
  const ways = (
    <div class="buttons">
      <button type="button" onClick={show("recover")}>
        {t("recover.title")}
      </button>
      <button type="button" onClick={show("finish")}>
        {t("finish.title")}
      </button>
    </div>
  );
  const discarding = (
    <button type="button" class="plain destroys" onClick={() => discard().catch(complain)}>
      {t("discard")}
    </button>
  );
  return (
    <div class="stack work-notices">
      {(isStranded || isUnknown) && (
        <Notice tone="warning" action={ways}>
          {t(isStranded ? "away.stranded" : "away.unknown")}
        </Notice>
      )}
      {isPutAway && <Notice action={discarding}>{t("away.text")}</Notice>}
    </div>
  );
}
