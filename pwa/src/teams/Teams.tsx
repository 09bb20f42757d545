import { Plus, Users } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../device/client";
import { useQuery } from "../device/queries";
import { TextField } from "../editing/TextField";
import { SignInButton } from "../sharing/ShareDialog";
import { usePolled } from "../sharing/usePolled";
import { t } from "../shell/language";
import { Dialog } from "../ui/Dialog";
import { Notice, ProblemNotice, Waiting } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { TeamCard } from "./TeamCard";

export function Teams() {
  const directory = useQuery("reach", {}).data?.directory;
  return (
    <main class="page narrow">
      <h1>{t("teams.title")}</h1>
      <p class="quiet">{t("teams.text")}</p>
      {directory === "open" && <TeamList />}
      {directory === "private" && <Notice>{t("share.admits_nobody")}</Notice>}
      {directory === "guest" && <Notice action={<SignInButton />}>{t("invite.guest")}</Notice>}
      {directory === "no_organisation" && <Notice>{t("invite.no_organisation")}</Notice>}
    </main>
  );
}

interface Named {
  id: string;
  name: string;
}

function TeamList() {
  const { data: teams, problem, run, reload } = usePolled(() => call("teams", {}));
  const [naming, setNaming] = useState<Named>();
  return (
    <>
      <ProblemNotice problem={problem} />
      {!teams && !problem && <Waiting>{t("loading")}</Waiting>}
      {teams?.length === 0 && (
        <div class="empty-state">
          <Users />
          <p>{t("teams.none")}</p>
        </div>
      )}
      {teams?.map((team) => (
        <TeamCard key={team.id} team={team} run={run} onRename={() => setNaming(team)} />
      ))}
      <div class="page-footer actions">
        <button
          type="button"
          class="primary"
          onClick={() => setNaming({ id: crypto.randomUUID(), name: "" })}
        >
          <Plus />
          {t("team.new")}
        </button>
      </div>
      {naming && (
        <NameDialog
          team={naming}
          onClose={() => {
            setNaming(undefined);
            void reload();
          }}
        />
      )}
    </>
  );
}

function NameDialog({ team, onClose }: { team: Named; onClose(): void }) {
  const [name, setName] = useState(team.name);
  const action = useAction();
  const save = (event: Event) => {
    event.preventDefault();
    void action.run(() => call("name_team", { team_id: team.id, name }), onClose);
  };
  return (
    <Dialog title={t(team.name ? "team.rename" : "team.new")} onClose={onClose}>
      <form class="stack" onSubmit={save}>
        <TextField label={t("profile.name")} value={name} onInput={setName} />
        <ProblemNotice problem={action.problem} />
        <div class="actions">
          <button type="button" onClick={onClose}>
            {t("cancel")}
          </button>
          <button type="submit" class="primary" disabled={action.busy}>
            {t("profile.save")}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
