/** The form of the app and of the public map. Nothing that it imports may start Python. */
import { ImagePlus, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type words from "../../py/trailkeep_core/messages/pages_suggesting.en.json";
import { TextField } from "../editing/TextField";
import type { Category, ContributionWrite } from "../generated/device";
import type { MapRef } from "../map/useLayer";
import { FileButton } from "../ui/FileButton";
import { ShapeField } from "./ShapeField";
import "./suggesting.css";

export type Words = (key: keyof typeof words, facts?: Record<string, string | number>) => string;

interface Props {
  t: Words;
  language: string;
  map: MapRef;
  categories: Category[];
  write: ContributionWrite;
  /** Shows `write.photo`. */
  picture: ComponentChildren;
  busy: boolean;
  onChange(fields: Partial<ContributionWrite>): void;
  onPicking?(): void;
  onPhoto(file: File): void;
  /** Notices and buttons. */
  children: ComponentChildren;
}

export const nameOf = (category: Category | undefined, language: string) =>
  category?.[language === "de" ? "de" : "en"] ?? "";

export function ContributionForm(props: Props) {
  const { t, write, onChange } = props;
  const offered = props.categories.filter(({ id, retired }) => !retired || id === write.category);
  return (
    <div class="stack contribution-form">
      <ShapeField
        t={t}
        map={props.map}
        shape={write.geometry}
        onChange={(geometry) => onChange({ geometry })}
      />
      <div class="field">
        <label for="contribution-category">{t("suggest.category")}</label>
        <select
          id="contribution-category"
          value={write.category}
          onChange={({ currentTarget }) => onChange({ category: currentTarget.value })}
        >
          <option value="">{t("suggest.choose")}</option>
          {offered.map((category) => (
            <option key={category.id} value={category.id}>
              {nameOf(category, props.language)}
            </option>
          ))}
        </select>
      </div>
      <TextField label={t("suggest.heading")} value={write.title} onInput={(title) => onChange({ title })} />
      <TextField
        label={t("suggest.description")}
        rows={4}
        value={write.description}
        onInput={(description) => onChange({ description })}
      />
      {write.photo && props.picture}
      <div class="buttons">
        <FileButton accept="image/*" onOpen={props.onPicking} onFiles={([file]) => props.onPhoto(file)}>
          {props.busy ? <span class="spinner" /> : <ImagePlus />}
          {t(write.photo ? "suggest.other_photo" : "suggest.add_photo")}
        </FileButton>
        {write.photo && (
          <button type="button" class="plain destroys" onClick={() => onChange({ photo: null })}>
            <Trash2 />
            {t("suggest.remove_photo")}
          </button>
        )}
      </div>
      <TextField label={t("suggest.name")} value={write.name} onInput={(name) => onChange({ name })} />
      <p class="quiet small">{t("suggest.public")}</p>
      {props.children}
    </div>
  );
}
