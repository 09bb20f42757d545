import type { ComponentChildren } from "preact";
import { TextField } from "../editing/TextField";
import type { Comparison, PositionRow } from "../generated/device";
import { MapView } from "../map/MapView";
import { Picture } from "../media/Picture";
import { t } from "../shell/language";
import { age, distance } from "../shell/units";
import { labelIn } from "../translations/languages";
import { type Row, SIDES, Value } from "./CompareValue";

type Choice = NonNullable<Row["suggested"]>;

interface Props {
  comparison: Comparison;
  row: Row;
  disabled: boolean;
  choice?: Choice;
  text?: string;
  onChoose(choice: Choice): void;
  onText(text: string): void;
}

function heading(row: Row): string {
  const ofPhoto = row.field === "photos";
  if (row.kind === "language") return t("translation.title");
  if (row.kind === "file") return t(ofPhoto ? "compare.photo" : "compare.recording");
  if (row.kind === "order") return t(ofPhoto ? "compare.photo_order" : "compare.recording_order");
  if (row.kind === "text" && row.sha256) return t(ofPhoto ? "compare.caption" : "compare.transcript");
  return t(`field.${row.field}`);
}

export function CompareRow({ comparison, row, disabled, choice, text = "", onChoose, onText }: Props) {
  const stamp = comparison.changed[row.language ? `translations/${row.language}` : row.field];
  const value = (side: (typeof SIDES)[number]) => <Value comparison={comparison} row={row} side={side} />;
  const option = (which: Choice) => ({
    name: row.key,
    checked: choice === which,
    onChoose: () => onChoose(which),
  });
  const merged = row.kind === "text" && row.merged !== null;
  return (
    <fieldset class="card compare-row" disabled={disabled}>
      <legend>
        {labelIn(row.language, heading(row))}
        {!row.suggested && !comparison.after_restore && (
          <span class="badge warning">{t("compare.clash")}</span>
        )}
      </legend>
      {row.kind === "text" && row.sha256 && row.field === "photos" && (
        <Picture small routeId={comparison.route_id} hash={row.sha256} alt="" />
      )}
      <div class={comparison.after_restore ? "sides pair" : "sides"}>
        {!comparison.after_restore && (
          <div class="side original">
            <div class="side-name">{t("compare.original")}</div>
            <div class="side-value">{value("original")}</div>
          </div>
        )}
        <Option
          {...option("mine")}
          label={t("compare.mine")}
          note={row.changer === "current" ? t("compare.unchanged") : age(comparison.edited_at)}
        >
          {value("mine")}
        </Option>
        <Option
          {...option("current")}
          label={t("compare.current")}
          note={row.changer === "mine" || !stamp ? t("compare.unchanged") : `${stamp.name}, ${age(stamp.at)}`}
        >
          {value("current")}
        </Option>
        {row.kind === "text" && row.changer === "both" && (
          <Option {...option("edited")} whole label={t(merged ? "compare.merged" : "compare.edited")}>
            {choice === "edited" && (
              <TextField
                label={t("compare.result")}
                lang={row.language ?? undefined}
                rows={3}
                value={text}
                onInput={onText}
              />
            )}
          </Option>
        )}
        {row.kind === "path" && !row.suggested && row.mine && row.current && (
          <Option {...option("edited")} whole label={t("compare.both_paths")} />
        )}
      </div>
      {row.kind === "position" && <Positions row={row} />}
    </fieldset>
  );
}

export function RemovalRow({ remove, onChoose }: { remove?: boolean; onChoose(remove: boolean): void }) {
  return (
    <fieldset class="card compare-row">
      <legend>
        {t("compare.removal")}
        <span class="badge warning">{t("compare.clash")}</span>
      </legend>
      <div class="sides pair">
        <Option
          name="removal"
          label={t("station.remove")}
          checked={remove === true}
          onChoose={() => onChoose(true)}
        />
        <Option
          name="removal"
          label={t("station.keep")}
          checked={remove === false}
          onChoose={() => onChoose(false)}
        />
      </div>
    </fieldset>
  );
}

interface OptionProps {
  name: string;
  label: string;
  note?: string;
  whole?: boolean;
  checked: boolean;
  onChoose(): void;
  children?: ComponentChildren;
}

function Option({ name, label, note, whole, checked, onChoose, children }: OptionProps) {
  return (
    <div class={`side option${checked ? " chosen" : ""}${whole ? " whole" : ""}`}>
      <label class="side-name">
        <input type="radio" name={name} checked={checked} onChange={onChoose} />
        {label}
        {note && <span class="quiet small"> {note}</span>}
      </label>
      {children && <div class="side-value">{children}</div>}
    </div>
  );
}

function Positions({ row }: { row: PositionRow }) {
  const pins = SIDES.flatMap((side) => {
    const [position, title] = [row[side], t(`compare.${side}`)];
    return position ? [{ id: side, position, title, label: title[0], look: side }] : [];
  });
  return (
    <>
      {row.apart_m !== null && <p class="quiet">{t("compare.apart", { distance: distance(row.apart_m) })}</p>}
      <MapView label={t("compare.map")} pins={pins} />
    </>
  );
}
