import { Plus, Upload, Users } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { RecoveryOffer } from "../account/RecoveryKey";
import { call } from "../device/client";
import { status } from "../device/queries";
import { TextField } from "../editing/TextField";
import { isRouteFile } from "../files/adding";
import { ImportDialog } from "../files/ImportDialog";
import { AtTheDoor } from "../groups/JoinDialog";
import { t } from "../shell/language";
import { go, links } from "../shell/navigation";
import { protectStorage } from "../shell/offline";
import { Dialog } from "../ui/Dialog";
import { FileButton } from "../ui/FileButton";
import { ProblemNotice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { Shelves } from "./Shelves";

export function Home() {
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
      <RecoveryOffer />
      {status.value?.profile.knock_id && <AtTheDoor />}
      <Shelves />
      {naming && <NewDraftDialog onClose={() => setNaming(false)} />}
      {file && <ImportDialog key={file} file={file} others={files.length - 1} onClose={() => setFiles([])} />}
    </main>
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
