/** What a route adds to the share dialog: the question before a draft is sent, and the gnome code. */
import { Users } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../device/client";
import { status, useQuery } from "../device/queries";
import type { Reach, RouteCard } from "../generated/device";
import { CodeChooser } from "../groups/CodeChooser";
import { Cargo } from "../groups/ShareDialogs";
import { Limits, ShareDialog, SignInButton } from "../sharing/ShareDialog";
import { SendProgress } from "../shell/Banners";
import { t } from "../shell/language";
import { links, moveOn } from "../shell/navigation";
import { Dialog } from "../ui/Dialog";
import { Notice, ProblemNotice } from "../ui/Notice";
import { useAction } from "../ui/useAction";

export function RouteSharing({ card }: { card: RouteCard }) {
  const reach = useQuery("reach", {}).data;
  const [choosing, setChoosing] = useState(false);
  const close = () => moveOn(links.route(card.id));
  if (!reach) return null;
  if (choosing) {
    return (
      <CodeChooser
        store={(code) => call("start_group", { route_id: card.id, code })}
        onStored={(routeId) => (routeId ? moveOn(links.group(routeId)) : close())}
        onClose={close}
      />
    );
  }
  if (card.place !== "shared")
    return <Departure card={card} reach={reach} onCode={() => setChoosing(true)} onClose={close} />;
  return (
    <ShareDialog resourceId={card.id} title={card.content.title} reach={reach} onClose={close}>
      {reach.admits !== "nobody" && (
        <section class="row wrap">
          <div class="grow">
            <h3>{t("code.label")}</h3>
            <p class="quiet small">{t("share.code_text")}</p>
          </div>
          <button
            type="button"
            class="primary"
            onClick={() => (card.group_open ? moveOn(links.group(card.id)) : setChoosing(true))}
          >
            <Users />
            {t(card.group_open ? "group.show" : "group.start")}
          </button>
        </section>
      )}
    </ShareDialog>
  );
}

interface Props {
  card: RouteCard;
  reach: Reach;
  onCode(): void;
  onClose(): void;
}

/** For a route that the server does not have yet. */
function Departure({ card, reach, onCode, onClose }: Props) {
  const action = useAction();
  const progress = action.busy && status.value?.progress;
  const hasCodes = reach.admits !== "nobody";
  const send = () =>
    action.run(
      () => call("put_on_server", { route_id: card.id }),
      (routeId) => routeId && moveOn(hasCodes ? links.share(routeId) : links.route(routeId)),
    );
  const cancel = () => {
    if (action.busy) void call("stop_sending", {});
    onClose();
  };
  return (
    <Dialog title={t("share.title", { name: card.content.title })} onClose={cancel}>
      {reach.upload ? (
        <>
          <Limits reach={reach} />
          <p>{t(card.place === "local" ? "cargo.start" : "cargo.queued")}</p>
          <Cargo
            draftId={card.id}
            into={null}
            yes={t(hasCodes ? "cargo.choose_code" : "cargo.put")}
            busy={action.busy}
            onAgree={hasCodes ? onCode : send}
            other={hasCodes ? { label: t("cargo.other"), onAgree: send } : undefined}
            onClose={cancel}
          >
            {reach.is_guest && <p class="quiet small">{t("lapse.beforehand")}</p>}
            <ProblemNotice problem={action.problem} />
            {progress && <SendProgress progress={progress} />}
          </Cargo>
        </>
      ) : (
        <Notice action={<SignInButton />}>{t("share.account_needed")}</Notice>
      )}
    </Dialog>
  );
}
