import { Pencil, Trash2, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../device/client";
import { TextField } from "../editing/TextField";
import type { Team, TeamMember } from "../generated/device";
import { Entry, Tool } from "../sharing/parts";
import type { Run } from "../sharing/usePolled";
import { useFinds, useTyped } from "../sharing/useTyped";
import { t } from "../shell/language";
import { confirm } from "../ui/questions";

export function TeamCard({ team, run, onRename }: { team: Team; run: Run; onRename(): void }) {
  const { id: team_id, name, admin, members } = team;
  const erase = async () => {
    const question = {
      title: t("team.delete_title", { name }),
      text: t("team.delete_text"),
      yes: t("delete"),
    };
    if (await confirm({ ...question, destroys: true })) await run(() => call("delete_team", { team_id }));
  };
  const takeOut = async (member: TeamMember) => {
    const question = member.mine
      ? { title: t("leave.title", { name }), text: t("team.leave_text"), yes: t("leave.button") }
      : {
          title: t("team.remove_title", { name: member.name }),
          text: t("team.remove_text"),
          yes: t("remove"),
        };
    if (await confirm({ ...question, destroys: true }))
      await run(() => call("take_out_of_team", { team_id, person_id: member.id }));
  };
  return (
    <section class="card stack" aria-label={name}>
      <div class="row">
        <h2 class="grow">{name}</h2>
        {admin && <Tool Icon={Pencil} label={t("team.rename")} onClick={onRename} />}
        {admin && <Tool Icon={Trash2} label={t("team.delete")} onClick={erase} />}
      </div>
      <ul>
        {members.map((member) => (
          <Entry
            key={member.id}
            name={member.name}
            person={member}
            note={member.admin ? t("team.admin") : undefined}
          >
            {admin && (!member.mine || members.some((other) => other.admin && !other.mine)) && (
              <button
                type="button"
                class="plain"
                onClick={() =>
                  run(() => call("put_in_team", { team_id, person_id: member.id, admin: !member.admin }))
                }
              >
                {t(member.admin ? "team.unmake_admin" : "team.make_admin")}
              </button>
            )}
            {member.mine ? (
              <button type="button" class="plain destroys" onClick={() => takeOut(member)}>
                {t("leave.button")}
              </button>
            ) : (
              admin && (
                <Tool
                  Icon={X}
                  label={t("member.remove", { name: member.name })}
                  onClick={() => takeOut(member)}
                />
              )
            )}
          </Entry>
        ))}
      </ul>
      {admin && <Recruiting team={team} run={run} />}
    </section>
  );
}

function Recruiting({ team: { id: team_id, members }, run }: { team: Team; run: Run }) {
  const [text, setText] = useState("");
  const query = useTyped(text);
  const found = useFinds(query, () => call("find_people", { query, team_id }));
  const people = found?.filter(({ id }) => members.every((member) => member.id !== id));
  const add = (person_id: string) =>
    run(() => call("put_in_team", { team_id, person_id }).then(() => setText("")));
  return (
    <div class="people stack">
      <TextField label={t("team.find")} value={text} onInput={setText} />
      <ul aria-label={t("invite.found")}>
        {people?.map((person) => (
          <Entry key={person.id} name={person.name} person={person} note={person.hint}>
            <button
              type="button"
              aria-label={t("invite.add_name", { name: person.name })}
              onClick={() => add(person.id)}
            >
              {t("invite.add")}
            </button>
          </Entry>
        ))}
      </ul>
      <p role="status">{people?.length === 0 && text && t("invite.none")}</p>
    </div>
  );
}
