/** The ways in which a route goes from a person's list, and the screen that is left. */
import { CloudOff, FolderInput, LogOut, Trash2 } from "lucide-preact";
import { call } from "../device/client";
import type { RouteCard } from "../generated/device";
import { forgetMedia } from "../media/sources";
import { Tool, unsentOf, whoLoses } from "../sharing/parts";
import { t } from "../shell/language";
import { links, moveOn } from "../shell/navigation";
import { trayWarning, useTrayCount } from "../tray/TrayNotice";
import { useTrayActions } from "../tray/useTrayActions";
import { Notice } from "../ui/Notice";
import { confirm } from "../ui/questions";
import { complain, toast } from "../ui/toasts";

const sentences = (...parts: (string | false)[]) => parts.filter(Boolean).join(" ");
const ownWork = ({ unsent: count }: RouteCard) => count > 0 && t("parting.unsent", { count });

async function deleteHere({ id, content, place, unsent }: RouteCard): Promise<void> {
  const text =
    place === "local"
      ? t("route.delete_text")
      : t(unsent ? "route.forget_text" : "route.forget_copy", { count: unsent });
  const question = { title: t("route.delete_title", { name: content.title }), text, yes: t("delete") };
  if (!(await confirm({ ...question, warning: await trayWarning(id), destroys: true }))) return;
  await call("delete_route", { route_id: id });
  moveOn(links.home);
  await forgetMedia(id);
}

async function moveToTrash(card: RouteCard): Promise<void> {
  const { id: resource_id, content, group_open } = card;
  const sharing = await call("sharing", { resource_id });
  const question = {
    title: t("trash.move_title", { name: content.title }),
    text: sentences(whoLoses(sharing.people), group_open && t("trash.closes_group"), t("trash.move_text")),
    warning: sentences(
      Boolean(card.publication.live) && t("standing.walk_ends"),
      unsentOf(sharing.people, sharing),
      ownWork(card),
    ),
    yes: t("trash.move"),
  };
  if (!(await confirm({ ...question, destroys: true }))) return;
  await call("move_to_trash", { resource_id });
  moveOn(links.home);
  toast(t("trash.moved", { name: content.title }));
}

async function leave(card: RouteCard): Promise<void> {
  const question = {
    title: t("leave.title", { name: card.content.title }),
    text: t("leave.text"),
    yes: t("leave.button"),
  };
  if (!(await confirm({ ...question, warning: sentences(ownWork(card)), destroys: true }))) return;
  await call("leave", { resource_id: card.id });
  moveOn(links.home);
}

export function PartingButton({ card }: { card: RouteCard }) {
  if (card.walking || card.place === "queued") return null;
  const [part, Icon, label] =
    card.place !== "shared"
      ? [deleteHere, Trash2, t("route.delete")]
      : card.mine
        ? [moveToTrash, Trash2, t("trash.move")]
        : [leave, LogOut, t("leave.route")];
  return <Tool Icon={Icon} label={label} onClick={() => part(card).catch(complain)} />;
}

export function Withdrawn({ card }: { card: RouteCard }) {
  const count = useTrayCount(card.id);
  const actions = useTrayActions(card, count);
  return (
    <main class="page narrow">
      <div class="empty-state">
        <CloudOff />
        <h1>{card.content.title}</h1>
        <p role="alert">{t(card.mine ? "withdrawn.mine" : "withdrawn.text")}</p>
        <a class="button" href={card.mine ? links.trash : links.home}>
          {t(card.mine ? "trash.title" : "home.back")}
        </a>
      </div>
      {card.unsent > 0 && (
        <Notice action={<a href={links.unsent}>{t("unsent.title")}</a>}>{ownWork(card)}</Notice>
      )}
      {count > 0 && (
        <Notice
          action={
            <button type="button" disabled={actions.busy} onClick={actions.moveToDraft}>
              <FolderInput />
              {t("tray.into_draft")}
            </button>
          }
        >
          {t("tray.waiting", { count, name: card.content.title })}
        </Notice>
      )}
    </main>
  );
}
