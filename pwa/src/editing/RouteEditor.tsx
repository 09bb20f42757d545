import type { RouteContent, RouteView } from "../generated/device";
import { PathField } from "../paths/PathField";
import { t } from "../shell/language";
import { LanguagesField } from "../translations/LanguagesField";
import { Waiting } from "../ui/Notice";
import { FormFrame } from "./FormFrame";
import type { Session } from "./session";
import { TextField } from "./TextField";
import { useSession } from "./useSession";

export function RouteEditor({ route, changeId }: { route: RouteView; changeId?: string }) {
  const { card } = route;
  const session = useSession<RouteContent>(card.id, null, changeId);
  if (!session) {
    return (
      <section class="panel">
        <Waiting>{t("form.opening")}</Waiting>
      </section>
    );
  }
  const { title, description } = session.content.value;
  return (
    <FormFrame session={session as Session} local={card.place === "local"} heading={t("route.edit")}>
      <TextField
        large
        label={t("field.title")}
        value={title}
        onInput={(title) => session.change({ title })}
      />
      <TextField
        label={t("field.description")}
        rows={6}
        value={description}
        onInput={(description) => session.change({ description })}
      />
      <PathField session={session} />
      <LanguagesField route={route} session={session} />
    </FormFrame>
  );
}
