/** What the share dialog's sections, and the teams, have in common. */
import { Users } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Link, Person, Sharing } from "../generated/device";
import { t } from "../shell/language";
import { Avatar } from "../ui/Avatar";
import type { Run } from "./usePolled";

export type Role = Link["role"];
export const ROLES: Role[] = ["viewer", "editor"];
const MOST_NAMES = 10;

export interface Part {
  resourceId: string;
  sharing: Sharing;
  run: Run;
}

export function names(people: { name: string }[]): string {
  const list = people
    .slice(0, MOST_NAMES)
    .map(({ name }) => name)
    .join(", ");
  return people.length > MOST_NAMES ? t("share.and_more", { list, count: people.length - MOST_NAMES }) : list;
}

export const whoLoses = (people: { name: string }[]) =>
  people.length ? t("share.loses", { count: people.length, list: names(people) }) : t("share.nobody_loses");

export function RoleChoice({
  label,
  role,
  onChange,
}: {
  label: string;
  role: Role;
  onChange(role: Role): void;
}) {
  return (
    <select
      class="role"
      aria-label={label}
      value={role}
      onChange={(event) => onChange(event.currentTarget.value as Role)}
    >
      {ROLES.map((option) => (
        <option key={option} value={option}>
          {t(`role.${option}`)}
        </option>
      ))}
    </select>
  );
}

interface EntryProps {
  name: string;
  /** Without one, the entry is a team or has its own icon. */
  person?: Person;
  Icon?: typeof Users;
  note?: string;
  children?: ComponentChildren;
}

export function Entry({ name, person, Icon = Users, note, children }: EntryProps) {
  return (
    <li class="entry" aria-label={name}>
      {person ? (
        <Avatar person={person} />
      ) : (
        <span class="avatar slate">
          <Icon />
        </span>
      )}
      <div class="grow">
        {name}
        {note && <p class="facts">{note}</p>}
      </div>
      <div class="entry-tools">{children}</div>
    </li>
  );
}

export function Tool({ Icon, label, onClick }: { Icon: typeof Users; label: string; onClick(): void }) {
  return (
    <button type="button" class="icon" aria-label={label} title={label} onClick={onClick}>
      <Icon />
    </button>
  );
}

/** For the question before a step after which these people can no longer send. */
export function unsentOf(people: Person[], { unsent }: Sharing): string {
  const waiting = people.flatMap(({ id, name }) => (unsent[id] ? { name: `${name} (${unsent[id]})` } : []));
  return waiting.length ? t("member.unsent_warning", { list: names(waiting) }) : "";
}
