import { Crown, Mail, Undo2, X } from "lucide-preact";
import { call } from "../device/client";
import type { Holder, TeamShare } from "../generated/device";
import { t } from "../shell/language";
import { day } from "../shell/units";
import { confirm } from "../ui/questions";
import { Entry, type Part, RoleChoice, Tool, unsentOf } from "./parts";

/** Who has access, and through what. */
export function AccessList(part: Part) {
  const { resourceId: resource_id, sharing, run } = part;
  const { people, teams, invitations } = sharing;
  return (
    <section class="people" aria-label={t("access.title")}>
      <h3>{t("access.title")}</h3>
      {!people.length && !teams.length && <p class="quiet">{t("access.only_you")}</p>}
      <ul>
        {teams.map((team) => (
          <TeamEntry key={team.id} team={team} {...part} />
        ))}
        {people.map((person) => (
          <PersonEntry key={person.id} person={person} {...part} />
        ))}
        {invitations.map(({ id: invitation_id, email, role, ends_at }) => (
          <Entry
            key={invitation_id}
            name={email}
            Icon={Mail}
            note={`${t(`role.${role}`)} · ${t("access.invited", { day: day(ends_at) })}`}
          >
            <Tool
              Icon={X}
              label={t("access.withdraw", { email })}
              onClick={() => run(() => call("withdraw_invitation", { resource_id, invitation_id }))}
            />
          </Entry>
        ))}
      </ul>
    </section>
  );
}

function TeamEntry({
  team: { id: team_id, name, members, role },
  resourceId: resource_id,
  run,
}: Part & { team: TeamShare }) {
  const set = (role: TeamShare["role"] | null) =>
    run(() => call("share_with_team", { resource_id, team_id, role }));
  const remove = async () => {
    const question = {
      title: t("access.remove_title", { name }),
      text: t("access.remove_team"),
      yes: t("remove"),
    };
    if (await confirm({ ...question, destroys: true })) await set(null);
  };
  return (
    <Entry name={name} note={t("team.size", { count: members })}>
      <RoleChoice label={t("access.role_of", { name })} role={role} onChange={set} />
      <Tool Icon={X} label={t("member.remove", { name })} onClick={remove} />
    </Entry>
  );
}

function PersonEntry({ person, resourceId: resource_id, sharing, run }: Part & { person: Holder }) {
  const { id: person_id, name, role, own_role, sources } = person;
  const isHeir = sharing.heir?.id === person_id;
  const set = (role: Holder["own_role"]) =>
    run(() => call("share_with_person", { resource_id, person_id, role }));
  const remove = async () => {
    const text = [
      t(sources.includes("team") ? "access.team_stays" : "access.remove_text"),
      sources.some((source) => source.endsWith("link")) && t("access.link_stays"),
      sources.includes("code") && t("access.door"),
    ];
    const question = {
      title: t("access.remove_title", { name }),
      text: text.filter(Boolean).join(" "),
      warning: unsentOf([person], sharing),
      yes: t("remove"),
    };
    if (await confirm({ ...question, destroys: true })) await set(null);
  };
  const handOver = async () => {
    if (
      await confirm({
        title: t("heir.title", { name }),
        text: t("heir.text", { name }),
        yes: t("heir.offer"),
      })
    )
      await run(() => call("offer_ownership", { resource_id, person_id }));
  };
  const note = [
    role !== own_role && t(`role.${role}`),
    sources.map((source) => t(`source.${source}`)).join(", "),
    isHeir && t("heir.asked"),
  ];
  return (
    <Entry name={name} person={person} note={note.filter(Boolean).join(" · ")}>
      {own_role && <RoleChoice label={t("access.role_of", { name })} role={own_role} onChange={set} />}
      {isHeir ? (
        <Tool
          Icon={Undo2}
          label={t("heir.withdraw")}
          onClick={() => run(() => call("end_offer", { resource_id }))}
        />
      ) : (
        <Tool Icon={Crown} label={t("heir.button", { name })} onClick={handOver} />
      )}
      {sources.some((source) => source !== "team") && (
        <Tool Icon={X} label={t("member.remove", { name })} onClick={remove} />
      )}
    </Entry>
  );
}
