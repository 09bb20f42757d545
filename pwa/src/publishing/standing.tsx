/** How a route stands with the public, wherever else the route is shown. */
import { Globe, Hourglass, Undo2 } from "lucide-preact";
import { useQuery } from "../device/queries";
import type { RouteCard } from "../generated/device";
import { names } from "../sharing/parts";
import { t } from "../shell/language";
import { links } from "../shell/navigation";
import { Notice } from "../ui/Notice";

/** What the moderators have objected to, until the route is submitted again. */
export const verdictsOn = ({ stage, publication }: RouteCard) =>
  (["withdrawn", "returned"] as const).flatMap((kind) =>
    stage === "draft" && publication[kind] ? { kind, reason: publication[kind] } : [],
  );

export function StandingBadges({ card }: { card: RouteCard }) {
  const badge = (look: string, Icon: typeof Globe, text: string) => (
    <span key={text} class={`badge ${look}`}>
      <Icon />
      {text}
    </span>
  );
  return (
    <>
      {card.publication.live && badge("shared", Globe, t("standing.published"))}
      {card.stage === "submitted" && badge("", Hourglass, t("publish.waiting"))}
      {verdictsOn(card).map(({ kind }) => badge("warning", Undo2, t(`standing.${kind}`)))}
    </>
  );
}

export function Verdicts({ card }: { card: RouteCard }) {
  const { erased } = card.publication;
  const erasure = erased ? [{ kind: "erased" as const, reason: erased }] : [];
  return (
    <>
      {[...verdictsOn(card), ...erasure].map(({ kind, reason }) => (
        <Notice key={kind} tone="warning">
          <strong>{t(`standing.${kind}_because`)}</strong>
          <p class="prose">{reason}</p>
        </Notice>
      ))}
    </>
  );
}

export function ReadOnlyNote({ card: { stage, mine, unsent } }: { card: RouteCard }) {
  if (stage === "draft") return null;
  const note = t(`standing.${stage}_${mine ? "owner" : "member"}`);
  return unsent > 0 ? (
    <Notice action={<a href={links.unsent}>{t("unsent.title")}</a>}>
      {note} {t("standing.unsent", { count: unsent })}
    </Notice>
  ) : (
    <p class="quiet small">{note}</p>
  );
}

/** For the question before an account is deleted. */
export function WalksEnd() {
  const walks = useQuery("routes", {}).data?.filter(({ mine, publication }) => mine && publication.live);
  if (!walks?.length) return null;
  const list = names(walks.map(({ content }) => ({ name: content.title })));
  return <Notice tone="warning">{t("standing.walks_end", { count: walks.length, list })}</Notice>;
}
