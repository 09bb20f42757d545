import { Plus, Upload, Users } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { RecoveryOffer } from "../account/RecoveryKey";
import { call } from "../device/client";
import { status } from "../device/queries";
import { isRouteFile } from "../files/adding";
import { ImportDialog } from "../files/ImportDialog";
import { AtTheDoor } from "../groups/JoinDialog";
import { language, t } from "../shell/language";
import { go, links } from "../shell/navigation";
import { protectStorage } from "../shell/offline";
import { PublicLinks } from "../suggesting/PublicLinks";
import { FileButton } from "../ui/FileButton";
import { NameDialog } from "../ui/NameDialog";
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
          {status.value?.profile.config?.policy.mode !== "private" && (
            <a class="button primary" href={links.join}>
              <Users />
              {t("join.title")}
            </a>
          )}
        </div>
      </div>
      <RecoveryOffer />
      {status.value?.profile.knock_id && <AtTheDoor />}
      <Shelves />
      <PublicLinks />
      {naming && <NewDraftDialog onClose={() => setNaming(false)} />}
      {file && <ImportDialog key={file} file={file} others={files.length - 1} onClose={() => setFiles([])} />}
    </main>
  );
}

function NewDraftDialog({ onClose }: { onClose(): void }) {
  const create = (title: string) => {
    protectStorage();
    return call("create_draft", { title, language: language.value });
  };
  return (
    <NameDialog
      title={t("draft.new")}
      label={t("field.title")}
      yes={t("draft.create")}
      store={create}
      onStored={(routeId) => go(links.route(routeId))}
      onClose={onClose}
    >
      <p class="quiet">{t("draft.text")}</p>
    </NameDialog>
  );
}
