/** After a sign-in: which of the drafts on this device should be in the account too. */
import { CloudUpload } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../device/client";
import { status, useQuery } from "../device/queries";
import type { RouteCard } from "../generated/device";
import { Cargo } from "../groups/ShareDialogs";
import { SendProgress } from "../shell/Banners";
import { t } from "../shell/language";
import { place } from "../shell/navigation";
import { Dialog } from "../ui/Dialog";
import { ProblemNotice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { close } from "./signing";

export function DraftsDialog() {
  const [chosen, setChosen] = useState<RouteCard>();
  const action = useAction();
  const [, shownId, dialog] = place.value;
  // The dialog that asked for the sign-in is about that draft already.
  const drafts = useQuery("routes", {}).data?.filter(
    ({ id, place, copy_id }) => place === "local" && !copy_id && !(dialog && id === shownId),
  );
  const isOver = drafts?.length === 0 && !chosen;
  useEffect(() => void (isOver && close()), [isOver]);
  if (!drafts || isOver) return null;
  const back = () => setChosen(undefined);
  const progress = status.value?.progress;
  return (
    <Dialog title={t("drafts.title")} onClose={close}>
      {chosen ? (
        <>
          <p>{t("drafts.cargo", { name: chosen.content.title })}</p>
          <ProblemNotice problem={action.problem} />
          {action.busy && progress ? (
            <SendProgress progress={progress} />
          ) : (
            <Cargo
              draftId={chosen.id}
              into={null}
              yes={t("drafts.yes")}
              onAgree={() => action.run(() => call("put_on_server", { route_id: chosen.id }), back)}
              onClose={back}
            />
          )}
        </>
      ) : (
        <>
          <p>{t("drafts.text")}</p>
          {drafts.map((draft) => (
            <button type="button" key={draft.id} onClick={() => setChosen(draft)}>
              <CloudUpload />
              {draft.content.title}
            </button>
          ))}
          <div class="other-ways">
            <button type="button" class="plain" onClick={close}>
              {t("drafts.no")}
            </button>
          </div>
        </>
      )}
    </Dialog>
  );
}
