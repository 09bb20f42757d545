import type L from "leaflet";
import { Check, Send } from "lucide-preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { call } from "../device/client";
import { status, useQuery } from "../device/queries";
import { online } from "../device/signal";
import { MapView } from "../map/MapView";
import { Picture } from "../media/Picture";
import { pickPhoto } from "../media/picking";
import { language, t } from "../shell/language";
import { forgetPlace, go, links, moveOn, rememberPlace } from "../shell/navigation";
import { Notice, ProblemNotice, Waiting } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { ContributionForm } from "./ContributionForm";
import { Keeper } from "./keeper";
import { sendSuggestion } from "./SuggestionCard";

/** The id goes into the address, so that a reload comes back to the same input. */
export function NewSuggestion() {
  useEffect(() => moveOn(links.suggestion(crypto.randomUUID())), []);
  return null;
}

export function Suggest({ id }: { id: string }) {
  const keeper = useMemo(() => new Keeper(id), []);
  const map = useRef<L.Map | undefined>(undefined);
  const participation = status.value?.profile.participation;
  // The route that was last worked on is the best guess at where the person is, and may have an offline map.
  const route = useQuery("routes", {}).data?.[0];
  const [picking, sending] = [useAction(), useAction()];
  useEffect(() => () => void keeper.close(), []);
  useEffect(() => void call("fetch_participation", {}), [online.value]);

  const write = keeper.write.value;
  const isOpen = (participation?.state ?? "open") === "open";
  const send = async () => {
    await keeper.settled();
    return sendSuggestion(id);
  };
  const addPhoto = (file: File) => {
    forgetPlace();
    void picking.run(async () => keeper.addPhoto(await pickPhoto(file)));
  };
  return (
    <main class="page suggest">
      <h1>{t("suggest.title")}</h1>
      {participation && participation.state !== "open" && (
        <Notice tone="warning">{t(`suggest.${participation.state}`)}</Notice>
      )}
      {participation === null && !online.value && <Notice>{t("suggest.no_categories")}</Notice>}
      {!write &&
        (keeper.failure.value ? (
          <ProblemNotice problem={keeper.failure.value} />
        ) : (
          <Waiting>{t("loading")}</Waiting>
        ))}
      {write && (isOpen || keeper.state.value !== "untouched") && (
        <div class="map-and-panel">
          <MapView label={t("map.label")} routeId={route?.id} pins={[]} mapRef={map} />
          <ContributionForm
            t={t}
            language={language.value}
            map={map}
            categories={participation?.categories ?? []}
            write={write}
            picture={write.photo && <Picture routeId="" hash={write.photo} alt={t("suggest.photo")} />}
            busy={picking.busy}
            onChange={(fields) => keeper.change(fields)}
            onPicking={rememberPlace}
            onPhoto={addPhoto}
          >
            <ProblemNotice problem={picking.problem} />
            <ProblemNotice problem={sending.problem} />
            <ProblemNotice problem={keeper.failure.value} />
            <p class="whereabouts">
              {!keeper.failure.value && keeper.state.value === "kept" && <Check />}
              {t(keeper.failure.value ? "form.not_kept" : `form.${keeper.state.value}`)}
            </p>
            <div class="actions">
              <a class="button" href={keeper.state.value === "untouched" ? links.home : links.unsent}>
                {t(keeper.state.value === "untouched" ? "cancel" : "form.later")}
              </a>
              {online.value && isOpen && (
                <button
                  type="button"
                  class="primary"
                  disabled={sending.busy || picking.busy || keeper.state.value === "untouched"}
                  onClick={() => sending.run(send, (sent) => sent && go(links.home))}
                >
                  <Send />
                  {t("send")}
                </button>
              )}
            </div>
          </ContributionForm>
        </div>
      )}
    </main>
  );
}
