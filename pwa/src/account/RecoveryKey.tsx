import { KeyRound, Printer } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../device/client";
import { useQuery } from "../device/queries";
import type { RecoveryKey } from "../generated/device";
import { t } from "../shell/language";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { Form } from "./forms";
import { close, me, show } from "./signing";

const DISMISSED_KEY = "recovery-offer-dismissed";

export function RecoveryOffer() {
  const [dismissed, setDismissed] = useState(localStorage.getItem(DISMISSED_KEY));
  const owns = useQuery("belongings", {}).data?.owned;
  const guest = me.value;
  if (!owns || guest?.role !== "guest" || guest.has_recovery_key || dismissed === guest.id) return null;
  const dismiss = () => {
    localStorage.setItem(DISMISSED_KEY, guest.id);
    setDismissed(guest.id);
  };
  const buttons = (
    <div class="buttons">
      <button type="button" onClick={show("key")}>
        <KeyRound />
        {t("key.title")}
      </button>
      <button type="button" class="plain" onClick={dismiss}>
        {t("key.dismiss")}
      </button>
    </div>
  );
  return <Notice action={buttons}>{t("key.offer")}</Notice>;
}

export function KeyDialog() {
  const [key, setKey] = useState<RecoveryKey>();
  const action = useAction();
  const make = async () => {
    setKey(await call("make_recovery_key", {}));
    await call("catch_up", {});
  };
  return (
    <Dialog title={t("key.title")} onClose={close}>
      {key ? (
        <>
          <div class="stack key-sheet">
            <img src={key.qr} alt={t("key.qr")} width={200} height={200} />
            <code>{key.key}</code>
            <p>{t("key.use", { name: me.value?.name, site: new URL(key.url).host })}</p>
            <p class="quiet">{t("key.care")}</p>
          </div>
          <div class="actions">
            <button type="button" onClick={() => print()}>
              <Printer />
              {t("key.print")}
            </button>
            <button type="button" class="primary" onClick={close}>
              {t("key.kept")}
            </button>
          </div>
        </>
      ) : (
        <Form action={action} yes={t("key.make")} submit={make}>
          <p>{t("key.text")}</p>
          {me.value?.has_recovery_key && <Notice tone="warning">{t("key.replaces")}</Notice>}
        </Form>
      )}
    </Dialog>
  );
}
