import { Footprints, Map as MapIcon, MapPinPlus } from "lucide-preact";
import { status } from "../device/queries";
import { language, t } from "../shell/language";
import { links } from "../shell/navigation";

export function PublicLinks() {
  const contributions = status.value?.profile.config?.policy.contributions ?? true;
  return (
    <nav class="public-links" aria-label={t("suggest.links")}>
      <a class="button plain" href={`/walks?lang=${language.value}`}>
        <Footprints />
        {t("suggest.walks")}
      </a>
      {contributions && (
        <>
          <a class="button plain" href={`/map?lang=${language.value}`}>
            <MapIcon />
            {t("suggest.map")}
          </a>
          <a class="button plain" href={links.suggest}>
            <MapPinPlus />
            {t("suggest.title")}
          </a>
        </>
      )}
    </nav>
  );
}
