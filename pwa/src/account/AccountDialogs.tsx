import "./account.css";
import type { FunctionComponent } from "preact";
import { useEffect } from "preact/hooks";
import { profileDialog } from "../shell/ProfileDialog";
import { AccountMenu } from "./AccountMenu";
import { DraftsDialog } from "./DraftsDialog";
import { DeleteDialog, FinishDialog } from "./Leaving";
import { KeyDialog } from "./RecoveryKey";
import { PasswordDialog, SessionsDialog } from "./Security";
import { RecoverDialog, SignInDialog } from "./SignInDialog";
import { type AccountDialog, accountDialog, close, me, signingIn } from "./signing";

const DIALOGS: Record<AccountDialog, FunctionComponent> = {
  menu: AccountMenu,
  "sign-in": SignInDialog,
  drafts: DraftsDialog,
  key: KeyDialog,
  recover: RecoverDialog,
  sessions: SessionsDialog,
  password: PasswordDialog,
  finish: () => <FinishDialog />,
  "finish-everywhere": () => <FinishDialog everywhere />,
  delete: DeleteDialog,
};

export function AccountDialogs() {
  // The mail's link may have been opened in another window.
  useEffect(() => {
    if (accountDialog.value === "sign-in" && !signingIn.value) close();
  }, [me.value?.email]);
  if (!accountDialog.value || profileDialog.value) return null;
  const Shown = DIALOGS[accountDialog.value];
  return <Shown />;
}
