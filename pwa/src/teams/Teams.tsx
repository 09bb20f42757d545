import { Plus, Users } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../device/client";
import { useQuery } from "../device/queries";
import { SignInButton } from "../sharing/ShareDialog";
import { usePolled } from "../sharing/usePolled";
import { t } from "../shell/language";
import { NameDialog } from "../ui/NameDialog";
import { Notice, ProblemNotice, Waiting } from "../ui/Notice";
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

function TeamList() {
  const { data: teams, problem, run, reload } = usePolled(() => call("teams", {}));
  const [naming, setNaming] = useState<{ id: string; name: string }>();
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
          title={t(naming.name ? "team.rename" : "team.new")}
          label={t("profile.name")}
          initial={naming.name}
          yes={t("profile.save")}
          store={(name) => call("name_team", { team_id: naming.id, name }).then(reload)}
          onStored={() => setNaming(undefined)}
          onClose={() => setNaming(undefined)}
        />
      )}
    </>
  );
}
