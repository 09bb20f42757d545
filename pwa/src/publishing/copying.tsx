/** Copying a published walk, and what the copy says about where it came from. */
import { signal } from "@preact/signals";
import { CopyPlus, Users } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../device/client";
import { useQuery } from "../device/queries";
import type { RouteCard } from "../generated/device";
import { CodeChooser } from "../groups/CodeChooser";
import { SignInButton } from "../sharing/ShareDialog";
import { t } from "../shell/language";
import { go, links, moveOn } from "../shell/navigation";
import { protectStorage } from "../shell/offline";
import { Notice, ProblemNotice, Waiting } from "../ui/Notice";
import { useAction } from "../ui/useAction";

const justCopied = signal<string | undefined>(undefined);

export function CopyScreen({ name }: { name: string }) {
  const reach = useQuery("reach", {}).data;
  const earlier = useQuery("routes", {}).data?.find(
    ({ mine, publication }) => mine && publication.based_on?.name === name,
  );
  const action = useAction();
  const copy = () =>
    action.run(
      () => call("copy_walk", { name }),
      (routeId) => {
        protectStorage();
        justCopied.value = routeId;
        moveOn(links.route(routeId));
      },
    );
  return (
    <main class="page narrow">
      <h1>{t("copy.title")}</h1>
      <p>{t("copy.text")}</p>
      <p>{t("copy.credit")}</p>
      {reach?.is_guest && reach.upload && <p class="quiet small">{t("lapse.beforehand")}</p>}
      {reach?.upload === false && <Notice action={<SignInButton />}>{t("copy.account_needed")}</Notice>}
      {earlier && !action.busy && (
        <Notice action={<a href={links.route(earlier.id)}>{t("copy.open")}</a>}>
          {t("copy.earlier", { name: earlier.content.title })}
        </Notice>
      )}
      {action.problem?.code === "not_found" ? (
        <Notice tone="bad">{t("copy.gone")}</Notice>
      ) : (
        <ProblemNotice problem={action.problem} />
      )}
      <div role="status">{action.busy && <Waiting>{t("copy.working")}</Waiting>}</div>
      <div class="actions">
        <a class="button" href={`/walks/${encodeURIComponent(name)}`}>
          {t("copy.back")}
        </a>
        <button type="button" class="primary" disabled={action.busy || !reach?.upload} onClick={copy}>
          <CopyPlus />
          {t("copy.yes")}
        </button>
      </div>
    </main>
  );
}

export function BasedOn({ card }: { card: RouteCard }) {
  const origin = card.publication.based_on;
  if (!origin) return null;
  return (
    <>
      <p class="quiet small">
        {t("copy.based_on")} <a href={`/walks/${origin.name}`}>{origin.title}</a>
        {origin.credit && ` · ${origin.credit}`}
      </p>
      {justCopied.value === card.id && card.can_edit_all && <GroupOffer card={card} />}
    </>
  );
}

function GroupOffer({ card: { id: route_id, group_open } }: { card: RouteCard }) {
  const reach = useQuery("reach", {}).data;
  const [choosing, setChoosing] = useState(false);
  if (choosing) {
    return (
      <CodeChooser
        store={(code) => call("start_group", { route_id, code })}
        onStored={() => {
          justCopied.value = undefined;
          go(links.group(route_id));
        }}
        onClose={() => setChoosing(false)}
      />
    );
  }
  if (group_open || !reach || reach.admits === "nobody") return null;
  const start = (
    <button type="button" onClick={() => setChoosing(true)}>
      <Users />
      {t("group.start")}
    </button>
  );
  return <Notice action={start}>{t("copy.done")}</Notice>;
}
