import { Mail } from "lucide-preact";
import { useEffect, useId, useState } from "preact/hooks";
import { askToSignIn } from "../account/signing";
import { call, problemOf } from "../device/client";
import type { Reach, Team } from "../generated/device";
import { language, t } from "../shell/language";
import { Entry, type Part, type Role, RoleChoice } from "./parts";
import { useFinds, useTyped } from "./useTyped";

/** Signing in can end in another tab, so what was typed before waits in storage. */
const keyOf = (resourceId: string) => `inviting/${resourceId}`;

/** One field for people, teams and mail addresses. */
export function Inviting({ resourceId: resource_id, sharing, run, reach }: Part & { reach: Reach }) {
  const id = useId();
  const [input, setInput] = useState<{ text: string; role: Role }>(
    () => JSON.parse(localStorage.getItem(keyOf(resource_id)) ?? "null") ?? { text: "", role: "editor" },
  );
  const { text, role } = input;
  const [news, setNews] = useState("");
  const [teams, setTeams] = useState<Team[]>([]);
  const finds = reach.directory === "open";
  const mails = reach.mail;
  const query = useTyped(finds ? text : "");
  const people = useFinds(query, () => call("find_people", { query }));
  useEffect(() => {
    if (finds) call("teams", {}).then(setTeams, problemOf);
  }, [finds]);

  const give = (work: () => Promise<unknown>, done: string) =>
    run(async () => {
      await work();
      localStorage.removeItem(keyOf(resource_id));
      setInput((now) => (now.text === text ? { ...now, text: "" } : now));
      setNews(done);
    });
  const email = text.trim();
  const offersMail = mails && (!finds || email.includes("@"));
  const invite = (event: Event) => {
    event.preventDefault();
    if (!offersMail) return;
    if (reach.is_guest) {
      localStorage.setItem(keyOf(resource_id), JSON.stringify(input));
      askToSignIn();
    } else {
      void give(
        () => call("invite", { resource_id, email, role, language: language.value }),
        t("invite.sent", { email }),
      );
    }
  };
  const add = (name: string, work: () => Promise<unknown>) => (
    <button
      type="button"
      aria-label={t("invite.add_name", { name })}
      onClick={() => give(work, t("invite.added", { name }))}
    >
      {t("invite.add")}
    </button>
  );
  const matching = teams.filter(
    (team) =>
      team.name.toLowerCase().includes(query.toLowerCase()) &&
      !sharing.teams.some(({ id }) => id === team.id),
  );
  const others = people?.filter((person) => !person.mine);
  return (
    <section class="people stack">
      <h3>{t("invite.title")}</h3>
      {(finds || mails) && (
        <form class="inviting" onSubmit={invite}>
          <div class="field">
            <label for={id} class="quiet small">
              {t(!finds ? "invite.mail" : mails ? "invite.any" : "invite.name")}
            </label>
            <input
              id={id}
              type="text"
              inputMode={finds ? "text" : "email"}
              autocomplete="off"
              autocapitalize="off"
              value={text}
              onInput={(event) => setInput({ role, text: event.currentTarget.value })}
            />
          </div>
          <RoleChoice label={t("invite.role")} role={role} onChange={(role) => setInput({ text, role })} />
          {offersMail && (
            <button type="submit" disabled={!email && !reach.is_guest}>
              <Mail />
              {t(reach.is_guest ? "invite.sign_in" : "invite.send")}
            </button>
          )}
        </form>
      )}
      <ul aria-label={t("invite.found")}>
        {others?.map((person) => (
          <Entry key={person.id} name={person.name} person={person} note={person.hint}>
            {add(person.name, () => call("share_with_person", { resource_id, person_id: person.id, role }))}
          </Entry>
        ))}
        {matching.map(({ id: team_id, name, members }) => (
          <Entry key={team_id} name={name} note={t("team.size", { count: members.length })}>
            {add(name, () => call("share_with_team", { resource_id, team_id, role }))}
          </Entry>
        ))}
      </ul>
      <p role="status">
        {others?.length === 0 && !matching.length && !offersMail ? t("invite.none") : !text && news}
      </p>
      {!reach.mail && <p class="quiet small">{t("invite.no_mail")}</p>}
      {reach.directory === "guest" && <p class="quiet small">{t("invite.guest")}</p>}
      {reach.directory === "no_organisation" && <p class="quiet small">{t("invite.no_organisation")}</p>}
    </section>
  );
}
