import { Trash2 } from "lucide-preact";
import { t } from "../shell/language";

export function DiscardButton(props: { disabled: boolean; onClick(): unknown }) {
  return (
    <button type="button" class="plain destroys" {...props}>
      <Trash2 />
      {t("discard")}
    </button>
  );
}
