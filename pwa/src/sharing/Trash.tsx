import { Trash2, Undo2 } from "lucide-preact";
import { call } from "../device/client";
import { status } from "../device/queries";
import type { Trashed } from "../generated/device";
import { t } from "../shell/language";
import { links } from "../shell/navigation";
import { age, day } from "../shell/units";
import { ProblemNotice, Waiting } from "../ui/Notice";
import { confirm } from "../ui/questions";
import { toast } from "../ui/toasts";
import { usePolled } from "./usePolled";

export function Trash() {
  const me = status.value?.profile.me?.id;
  const {
    data: things,
    problem,
    run,
  } = usePolled(async () => (me ? call("trash", {}) : status.value && []), `${Boolean(status.value)}${me}`);
  const restore = ({ id: resource_id, title: name }: Trashed) =>
    run(() => call("restore_from_trash", { resource_id }).then(() => toast(t("trash.restored", { name }))));
  const erase = async ({ id: resource_id, title: name }: Trashed) => {
    const question = {
      title: t("trash.erase_title", { name }),
      text: t("trash.erase_text"),
      yes: t("trash.erase"),
    };
    if (await confirm({ ...question, destroys: true })) await run(() => call("erase", { resource_id }));
  };
  return (
    <main class="page narrow">
      <h1>{t("trash.title")}</h1>
      <p class="quiet">{t("trash.text")}</p>
      <ProblemNotice problem={problem} />
      {!things && !problem && <Waiting>{t("loading")}</Waiting>}
      {things?.length === 0 && (
        <div class="empty-state">
          <Trash2 />
          <p>{t("trash.empty")}</p>
          <a class="button" href={links.home}>
            {t("home.back")}
          </a>
        </div>
      )}
      <ul class="stack">
        {things?.map((thing) => (
          <li key={thing.id} class="card change" aria-label={thing.title}>
            <h2>{thing.title}</h2>
            <p class="quiet">{t("trash.times", { age: age(thing.trashed_at), day: day(thing.erased_at) })}</p>
            <div class="buttons">
              <button type="button" onClick={() => restore(thing)}>
                <Undo2 />
                {t("trash.restore")}
              </button>
              <button type="button" class="plain destroys" onClick={() => erase(thing)}>
                {t("trash.erase")}
              </button>
            </div>
          </li>
        ))}
      </ul>
    </main>
  );
}
