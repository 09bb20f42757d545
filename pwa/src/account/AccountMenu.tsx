import {
  CircleUserRound,
  Download,
  KeyRound,
  Lock,
  LogIn,
  LogOut,
  MonitorSmartphone,
  Pencil,
  Settings,
  ShieldCheck,
  Trash2,
  Users,
  UserX,
} from "lucide-preact";
import { status } from "../device/queries";
import { language, type Message, t } from "../shell/language";
import { links } from "../shell/navigation";
import { profileDialog } from "../shell/ProfileDialog";
import { Avatar } from "../ui/Avatar";
import { Dialog } from "../ui/Dialog";
import { close, me, needSignal, show } from "./signing";

export function AccountButton() {
  const person = me.value;
  return (
    <button
      type="button"
      class="icon"
      aria-label={person ? t("account.open", { name: person.name }) : t("account.title")}
      aria-haspopup="dialog"
      title={person?.name ?? t("account.title")}
      onClick={show("menu")}
    >
      {person ? <Avatar person={person} /> : <CircleUserRound />}
    </button>
  );
}

function follow(event: Event & { currentTarget: HTMLAnchorElement }): void {
  if (!event.currentTarget.hash) needSignal(event);
  close();
}

/** `to` is an address, or what to do. */
function Entry({ Icon, text, to }: { Icon: typeof Lock; text: Message; to: string | (() => void) }) {
  const content = [<Icon key="icon" />, t(text)];
  return (
    <li>
      {typeof to === "string" ? (
        <a class="button plain" href={to} download={to.startsWith("/api/") ? "" : undefined} onClick={follow}>
          {content}
        </a>
      ) : (
        <button type="button" class="plain" onClick={to}>
          {content}
        </button>
      )}
    </li>
  );
}

function rename(): void {
  close();
  profileDialog.value = "change";
}

export function AccountMenu() {
  const person = me.value;
  const isAccount = Boolean(person?.email);
  const hasTeams = isAccount && status.value?.profile.config?.policy.mode !== "private";
  const isStaff = person?.role === "admin" || person?.role === "moderator";
  const lang = `?lang=${language.value}`;
  return (
    <Dialog title={person?.name ?? t("account.title")} onClose={close}>
      <p class="quiet">
        {isAccount
          ? [person?.email, person?.organisation].filter(Boolean).join(" · ")
          : t(person ? "account.guest" : "account.nobody")}
      </p>
      <ul class="account-menu">
        {!isAccount && <Entry Icon={LogIn} text="sign_in.title" to={show("sign-in")} />}
        {person && <Entry Icon={Pencil} text="profile.title" to={rename} />}
        {person && !isAccount && <Entry Icon={KeyRound} text="key.title" to={show("key")} />}
        {hasTeams && <Entry Icon={Users} text="account.teams" to={links.teams} />}
        {person && <Entry Icon={Trash2} text="account.trash" to={links.trash} />}
        {isStaff && <Entry Icon={ShieldCheck} text="account.moderation" to={`/moderation${lang}`} />}
        {person?.role === "admin" && <Entry Icon={Settings} text="account.admin" to={`/admin${lang}`} />}
        <Entry Icon={LogOut} text={isAccount ? "account.sign_out" : "finish.title"} to={show("finish")} />
      </ul>
      {person && (
        <details>
          <summary>{t("account.more")}</summary>
          <ul class="account-menu">
            <Entry Icon={MonitorSmartphone} text="sessions.title" to={show("sessions")} />
            {isStaff && <Entry Icon={Lock} text="password.label" to={show("password")} />}
            <Entry Icon={KeyRound} text="recover.title" to={show("recover")} />
            <Entry Icon={Download} text="account.export" to="/api/me/export" />
            <Entry Icon={UserX} text="farewell.title" to={show("delete")} />
          </ul>
        </details>
      )}
      <div class="other-ways small">
        <a href={`/privacy${lang}`} onClick={follow}>
          {t("account.privacy")}
        </a>
        <a href={`/imprint${lang}`} onClick={follow}>
          {t("account.imprint")}
        </a>
      </div>
    </Dialog>
  );
}
