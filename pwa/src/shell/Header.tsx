import { ArrowLeft, Check, CircleAlert, Smartphone, WifiOff } from "lucide-preact";
import { AccountButton } from "../account/AccountMenu";
import { status } from "../device/queries";
import { chooseLanguage, language, t } from "./language";
import { links, place } from "./navigation";

function parent([screen, id, part]: string[]): string | undefined {
  if (!screen || screen === "join") return undefined;
  if (screen === "compare") return links.unsent;
  return screen === "routes" && part ? links.route(id) : links.home;
}

export function Header() {
  const back = parent(place.value);
  const other = language.value === "de" ? "en" : "de";
  return (
    <div class={back ? "header has-back" : "header"}>
      {back && (
        <a class="button icon" href={back} aria-label={t("back")}>
          <ArrowLeft />
        </a>
      )}
      <a class="brand" href={links.home} aria-label={`Trailkeep: ${t("home.back")}`}>
        <img src="/icon.svg" alt="" width={32} height={32} />
        <span class="brand-name">Trailkeep</span>
      </a>
      <Whereabouts />
      <button
        type="button"
        class="icon language"
        lang={other}
        aria-label={`${other.toUpperCase()}: ${t("language.other")}`}
        onClick={() => chooseLanguage(other)}
      >
        {other.toUpperCase()}
      </button>
      <AccountButton />
    </div>
  );
}

/** Where one's work is, on every screen. */
function Whereabouts() {
  if (!status.value) return null;
  const { online, unsent, in_trays, walking, progress, storage_failure } = status.value;
  const count =
    (unsent > 0 && t("status.unsent", { count: unsent })) ||
    (in_trays > 0 && t("status.in_tray", { count: in_trays })) ||
    (walking && t("status.walking"));
  const [look, icon, text] = storage_failure
    ? ["bad", <CircleAlert />, t("status.not_kept")]
    : progress
      ? ["", <span class="spinner" />, t("status.sending")]
      : !online
        ? ["warning", <WifiOff />, count || t("status.offline")]
        : count
          ? ["warning", <Smartphone />, count]
          : ["", <Check />, t("status.clear")];
  return (
    <a class={`status ${look}`} href={links.unsent} title={t("unsent.title")}>
      {icon}
      {!online && count && <span class="roomy">{t("status.offline")} · </span>}
      {text}
    </a>
  );
}
