import "./sharing.css";
import type { ComponentChildren } from "preact";
import { askToSignIn } from "../account/signing";
import { call } from "../device/client";
import type { Reach } from "../generated/device";
import { t } from "../shell/language";
import { Dialog } from "../ui/Dialog";
import { Notice, ProblemNotice, Waiting } from "../ui/Notice";
import { AccessList } from "./AccessList";
import { Inviting } from "./Inviting";
import { Links } from "./Links";
import { usePolled } from "./usePolled";

interface Props {
  resourceId: string;
  title: string;
  reach: Reach;
  onClose(): void;
  /** The ways in that only this kind of resource has. */
  children?: ComponentChildren;
}

/** For the owner of any resource that is on the server. */
export function ShareDialog({ resourceId, title, reach, onClose, children }: Props) {
  const {
    data: sharing,
    problem,
    run,
  } = usePolled(() => call("sharing", { resource_id: resourceId }), resourceId);
  const part = sharing && { resourceId, sharing, run };
  return (
    <Dialog wide title={t("share.title", { name: title })} onClose={onClose}>
      <Limits reach={reach} />
      {children}
      {!part && !problem && <Waiting>{t("loading")}</Waiting>}
      {part && reach.admits !== "nobody" && (
        <>
          <Links {...part} title={title} />
          <Inviting {...part} reach={reach} />
          <AccessList {...part} />
        </>
      )}
      <ProblemNotice problem={problem} />
      <div class="actions">
        <button type="button" onClick={onClose}>
          {t("form.done")}
        </button>
      </div>
    </Dialog>
  );
}

export const SignInButton = () => (
  <button type="button" onClick={() => askToSignIn()}>
    {t("share.sign_in")}
  </button>
);

/** Says why codes and links are missing, or whom they leave out. */
export const Limits = ({ reach: { admits } }: { reach: Reach }) =>
  admits === "anyone" ? null : <Notice>{t(`share.admits_${admits}`)}</Notice>;
