import { signal } from "@preact/signals";
import { Eraser } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../device/client";
import { useQuery } from "../device/queries";
import type { Erasable, StationContent } from "../generated/device";
import { Picture } from "../media/Picture";
import { Player } from "../media/Player";
import { cacheOf } from "../media/sources";
import { t } from "../shell/language";
import { Dialog } from "../ui/Dialog";
import { ProblemNotice } from "../ui/Notice";
import { confirm } from "../ui/questions";
import { toast } from "../ui/toasts";
import { useAction } from "../ui/useAction";

/** Erasing what only the history holds moves no version, so the history follows this count. */
export const erasures = signal(0);

/** Drops the fetched files that the route no longer has, whoever erased them. */
export async function dropUnusedMedia(route_id: string): Promise<void> {
  if (!(await caches.has(cacheOf(route_id)))) return;
  const cache = await caches.open(cacheOf(route_id));
  const fetched = (await cache.keys()).flatMap((request) => {
    const hash = request.url.match(/\/media\/(\w{64})/)?.[1];
    return hash ? { request, hash } : [];
  });
  const unused = new Set(await call("unused_media", { route_id, hashes: fetched.map(({ hash }) => hash) }));
  for (const { request, hash } of fetched) if (unused.has(hash)) await cache.delete(request);
}

export function EraseButton({ routeId, content }: { routeId: string; content: StationContent }) {
  const files = useQuery("erasable_files", { route_id: routeId, content }).data;
  const [shown, setShown] = useState<Erasable[]>();
  return (
    <>
      {Boolean(files?.length) && (
        <button type="button" class="plain destroys erase" onClick={() => setShown(files)}>
          <Eraser />
          {t("erase.button")}
        </button>
      )}
      {shown && <EraseDialog routeId={routeId} files={shown} onClose={() => setShown(undefined)} />}
    </>
  );
}

function EraseDialog({ routeId, files, onClose }: { routeId: string; files: Erasable[]; onClose(): void }) {
  const action = useAction();
  async function erase(sha256: string, name: string): Promise<void> {
    const question = { title: t("erase.title", { name }), text: t("erase.final"), yes: t("erase.yes") };
    if (!(await confirm({ ...question, destroys: true }))) return;
    await call("erase_file", { route_id: routeId, sha256 });
    await dropUnusedMedia(routeId);
    erasures.value++;
    onClose();
    toast(t("erase.done"));
  }
  return (
    <Dialog title={t("erase.button")} onClose={onClose}>
      <p>{t("erase.text")}</p>
      <ProblemNotice problem={action.problem} />
      {files.map(({ sha256, kind, number }) => {
        const name = t(`${kind}.number`, { number });
        return (
          <div key={sha256} class="card stack erasable">
            {kind === "photo" ? (
              <Picture routeId={routeId} hash={sha256} alt={name} />
            ) : (
              <Player routeId={routeId} hash={sha256} label={name} />
            )}
            <button type="button" class="destroys" onClick={() => action.run(() => erase(sha256, name))}>
              {t("erase.one", { name })}
            </button>
          </div>
        );
      })}
    </Dialog>
  );
}
