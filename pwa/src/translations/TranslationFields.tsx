/** In a station's form: its words in another language, each under its original. */
import type { Session } from "../editing/session";
import { TextField } from "../editing/TextField";
import type { StationContent, StationTranslation } from "../generated/device";
import { Picture } from "../media/Picture";
import { t } from "../shell/language";
import { labelIn } from "./languages";

export const translationOf = (content: StationContent, tag: string): StationTranslation =>
  content.translations[tag] ?? { title: "", text: "", captions: {}, recordings: [] };

/** What to change in a station, so that these fields change in one translation. */
export const translating = (content: StationContent, tag: string, fields: Partial<StationTranslation>) => ({
  translations: { ...content.translations, [tag]: { ...translationOf(content, tag), ...fields } },
});

interface Props {
  session: Session<StationContent>;
  tag: string;
  main: string;
}

export function TranslationFields({ session, tag, main }: Props) {
  const content = session.content.value;
  const translation = () => translationOf(session.content.value, tag);
  const change = (fields: Partial<StationTranslation>) =>
    session.change(translating(session.content.value, tag, fields));
  const field = (label: string, text: string) => ({
    label: labelIn(tag, label),
    lang: tag,
    source: { text, lang: main },
  });
  return (
    <>
      <TextField
        {...field(t("field.title"), content.title)}
        large
        value={translation().title}
        onInput={(title) => change({ title })}
      />
      <TextField
        {...field(t("field.text"), content.text)}
        rows={6}
        value={translation().text}
        onInput={(text) => change({ text })}
      />
      {content.photos.map(({ sha256, caption }, index) => (
        <div class="file photo" key={sha256}>
          <Picture
            routeId={session.form.route_id}
            hash={sha256}
            alt={t("photo.number", { number: index + 1 })}
          />
          <TextField
            {...field(t("photo.caption", { number: index + 1 }), caption)}
            rows={1}
            value={translation().captions[sha256] ?? ""}
            onInput={(text) => change({ captions: { ...translation().captions, [sha256]: text } })}
          />
        </div>
      ))}
    </>
  );
}
