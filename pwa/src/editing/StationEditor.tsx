import { Trash2, Undo2 } from "lucide-preact";
import { useId } from "preact/hooks";
import { call } from "../device/client";
import type { RouteView, StationContent } from "../generated/device";
import { t } from "../shell/language";
import { links, moveOn } from "../shell/navigation";
import { LanguageSwitch } from "../translations/LanguageSwitch";
import { languageName, shownLanguage } from "../translations/languages";
import { TranslationFields } from "../translations/TranslationFields";
import { Notice, Waiting } from "../ui/Notice";
import { confirm } from "../ui/questions";
import { FormFrame } from "./FormFrame";
import { PhotosField } from "./PhotosField";
import { PositionField } from "./PositionField";
import { RecordingsField } from "./RecordingsField";
import type { Session } from "./session";
import { TextField } from "./TextField";
import { useSession } from "./useSession";

interface Props {
  route: RouteView;
  stationId: string;
  changeId?: string;
}

export function StationEditor({ route, stationId, changeId }: Props) {
  const session = useSession<StationContent>(route.card.id, stationId, changeId);
  if (!session) {
    return (
      <section class="panel">
        <Waiting>{t("form.opening")}</Waiting>
      </section>
    );
  }
  const { title, text, translations } = session.content.value;
  // What is being typed stays within reach, even if someone takes its language from the route.
  const offered = [...new Set([...route.languages, ...Object.keys(translations)])].sort();
  const [main, tag] = [route.card.content.language, shownLanguage(route, offered)];
  const local = route.card.place === "local";
  const index = route.stations.findIndex((station) => station.id === stationId);
  const remove = async () => {
    const atOnce = local || (await call("form_state", { form_id: session.form.id })).is_new;
    const question = { title: t("station.remove_title", { name: title }), yes: t("remove"), destroys: true };
    if (!(await confirm({ ...question, text: t(atOnce ? "station.remove_local" : "station.remove_shared") })))
      return;
    await session.settle();
    await session.markRemoved(true);
    if (atOnce) moveOn(links.route(route.card.id));
  };
  return (
    <FormFrame
      session={session as Session}
      local={local}
      heading={index < 0 ? t("station.new") : t("station.editing", { number: index + 1 })}
    >
      {session.removed.value ? (
        <Notice
          tone="warning"
          action={
            <button type="button" onClick={() => session.markRemoved(false)}>
              <Undo2 />
              {t("station.keep")}
            </button>
          }
        >
          {t("station.removing", { name: title })}
        </Notice>
      ) : (
        <>
          <LanguageSwitch route={route} offered={offered} />
          {tag ? (
            <TranslationFields key={tag} session={session} tag={tag} main={main} />
          ) : (
            <>
              <TextField
                large
                label={t("field.title")}
                value={title}
                onInput={(title) => session.change({ title })}
              />
              <TextField
                label={t("field.text")}
                rows={6}
                value={text}
                onInput={(text) => session.change({ text })}
              />
              <PhotosField session={session} />
            </>
          )}
          <RecordingsField session={session} tag={tag} main={main} />
          {tag ? (
            <p class="quiet small">{t("translation.shared", { name: languageName(main) })}</p>
          ) : (
            <>
              <PositionField session={session} />
              <OrderField session={session} index={index} count={route.stations.length} />
              <button type="button" class="plain destroys" onClick={remove}>
                <Trash2 />
                {t("station.remove")}
              </button>
            </>
          )}
        </>
      )}
    </FormFrame>
  );
}

function OrderField({
  session,
  index,
  count,
}: {
  session: Session<StationContent>;
  index: number;
  count: number;
}) {
  const id = useId();
  const places = index < 0 ? count + 1 : count;
  const move = async (place: number) => {
    const { route_id, station_id } = session.form;
    await session.change({ rank: await call("rank_for", { route_id, station_id: station_id ?? "", place }) });
  };
  return (
    <div class="field inline">
      <label for={id}>{t("field.rank")}</label>
      <select
        id={id}
        value={index < 0 ? places : index + 1}
        onChange={(event) => session.track(move(Number(event.currentTarget.value)))}
      >
        {Array.from({ length: places }, (_, before) => (
          <option key={before} value={before + 1}>
            {before + 1}
          </option>
        ))}
      </select>
    </div>
  );
}
