import { Plus, Upload, Users } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { RecoveryOffer } from "../account/RecoveryKey";
import { call } from "../device/client";
import { status, useQuery } from "../device/queries";
import { TextField } from "../editing/TextField";
import { isRouteFile } from "../files/adding";
import { ImportDialog } from "../files/ImportDialog";
import type { RouteCard } from "../generated/device";
import welcome from "../gnomes/drawings/welcome.svg";
import { AtTheDoor } from "../groups/JoinDialog";
import { t } from "../shell/language";
import { go, links } from "../shell/navigation";
import { protectStorage } from "../shell/offline";
import { Dialog } from "../ui/Dialog";
import { FileButton } from "../ui/FileButton";
import { ProblemNotice, Waiting } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { RouteTile } from "./RouteTile";

export function Home() {
  const { data: routes, problem } = useQuery("routes", {});
  const [files, setFiles] = useState<File[]>([]);
  const file = files.find(isRouteFile) ?? files.at(0);
  const [naming, setNaming] = useState(false);
  useEffect(() => {
    const drop = (event: DragEvent) => setFiles([...(event.dataTransfer?.files ?? [])]);
    addEventListener("drop", drop);
    return () => removeEventListener("drop", drop);
  }, []);
  return (
    <main class="page home">
      <div class="row wrap home-head">
        <h1 class="grow">{t("home.title")}</h1>
        <div class="home-actions">
          <button type="button" onClick={() => setNaming(true)}>
            <Plus />
            {t("draft.new")}
          </button>
          {/* No list of types: iOS would grey out every GPX file. */}
          <FileButton onFiles={setFiles}>
            <Upload />
            {t("import.button")}
          </FileButton>
          <a class="button primary" href={links.join}>
            <Users />
            {t("join.title")}
          </a>
        </div>
      </div>
      <ProblemNotice problem={problem} />
      <RecoveryOffer />
      {status.value?.profile.knock_id && <AtTheDoor />}
      {!routes && !problem && <Waiting>{t("starting")}</Waiting>}
      {routes?.length === 0 && (
        <section class="welcome">
          <img src={welcome} alt="" width={600} height={200} />
          <h2>{t("welcome.title")}</h2>
          <p>{t("welcome.text")}</p>
          <p class="quiet">{t("welcome.next")}</p>
        </section>
      )}
      <Shelf title={t("home.shared")} cards={routes?.filter((card) => card.place !== "local")} />
      <Shelf title={t("home.local")} cards={routes?.filter((card) => card.place === "local")} />
      {naming && <NewDraftDialog onClose={() => setNaming(false)} />}
      {file && <ImportDialog key={file} file={file} others={files.length - 1} onClose={() => setFiles([])} />}
    </main>
  );
}

function Shelf({ title, cards }: { title: string; cards?: RouteCard[] }) {
  if (!cards?.length) return null;
  return (
    <section class="shelf" aria-label={title}>
      <h2 class="eyebrow">{title}</h2>
      <ul>
        {cards.map((card) => (
          <RouteTile key={card.id} card={card} />
        ))}
      </ul>
    </section>
  );
}

function NewDraftDialog({ onClose }: { onClose(): void }) {
  const [title, setTitle] = useState("");
  const action = useAction();
  const create = (event: Event) => {
    event.preventDefault();
    protectStorage();
    void action.run(
      () => call("create_draft", { title }),
      (routeId) => go(links.route(routeId)),
    );
  };
  return (
    <Dialog title={t("draft.new")} onClose={onClose}>
      <form class="stack" onSubmit={create}>
        <TextField label={t("field.title")} value={title} onInput={setTitle} />
        <p class="quiet">{t("draft.text")}</p>
        <ProblemNotice problem={action.problem} />
        <div class="actions">
          <button type="button" onClick={onClose}>
            {t("cancel")}
          </button>
          <button type="submit" class="primary" disabled={action.busy}>
            {t("draft.create")}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
