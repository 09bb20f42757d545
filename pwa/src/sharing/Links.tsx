import { Check, Copy, Eye, Link2, Pencil, Share2 } from "lucide-preact";
import { useId, useMemo, useState } from "preact/hooks";
import { call } from "../device/client";
import type { Link } from "../generated/device";
import { t } from "../shell/language";
import { moment } from "../shell/units";
import { confirm } from "../ui/questions";
import { Entry, type Part, ROLES, type Role, Tool, unsentOf, whoLoses } from "./parts";

const ICONS = { viewer: Eye, editor: Pencil };

export function Links(props: Part & { title: string }) {
  return (
    <section class="people">
      <h3>{t("link.title")}</h3>
      <p class="quiet small">{t("link.text")}</p>
      <ul>
        {ROLES.map((role) => (
          <LinkEntry key={role} role={role} {...props} />
        ))}
      </ul>
    </section>
  );
}

function LinkEntry({ role, title, ...part }: Part & { role: Role; title: string }) {
  const { resourceId: resource_id, sharing, run } = part;
  const [copied, setCopied] = useState("");
  const link = sharing.links.find((other) => other.role === role);
  const name = t(`link.${role}`);
  if (!link) {
    return (
      <Entry name={name} Icon={ICONS[role]}>
        <button type="button" onClick={() => run(() => call("set_link", { resource_id, role }))}>
          <Link2 />
          {t("link.make")}
        </button>
      </Entry>
    );
  }
  const { ends_at } = link;
  const lapsed = ends_at !== null && ends_at <= sharing.now;
  const url = lapsed ? null : link.url;
  const end = ends_at
    ? t(lapsed ? "link.lapsed" : "link.ends", { time: moment(ends_at) })
    : t("link.endless");
  return (
    <>
      <Entry name={name} Icon={ICONS[role]} note={link.url ? end : t("link.unknown")}>
        {url && (
          <button
            type="button"
            onClick={() => run(() => navigator.clipboard.writeText(url).then(() => setCopied(url)))}
          >
            {copied === url ? <Check /> : <Copy />}
            <span aria-live="polite">{t(copied === url ? "code.copied" : "code.copy")}</span>
          </button>
        )}
        {url && "share" in navigator && (
          // Closing the system's sheet counts as a failure.
          <Tool
            Icon={Share2}
            label={t("link.pass_on")}
            onClick={() => navigator.share({ title, url }).catch(() => {})}
          />
        )}
      </Entry>
      <li class="link-details" aria-label={t("link.settings", { name })}>
        <LinkDetails link={{ ...link, url }} lapsed={lapsed} {...part} />
      </li>
    </>
  );
}

/** As a date field wants it, in the device's time zone. */
const dayOf = (at: number) => new Date(at * 1000).toLocaleDateString("sv");

function LinkDetails({
  link,
  lapsed,
  resourceId: resource_id,
  sharing,
  run,
}: Part & { link: Link; lapsed: boolean }) {
  const { role, url, ends_at } = link;
  const id = useId();
  const stored = ends_at ? dayOf(ends_at) : "";
  const [typed, setTyped] = useState<string>();
  // A renewed link needs a new picture, and its token must stay out of the server's log.
  const edition = useMemo(() => crypto.randomUUID(), [url]);
  const saveEnd = (event: Event) => {
    event.preventDefault();
    const ends_at = typed ? new Date(`${typed}T23:59:59`).getTime() / 1000 : null;
    void run(() => call("set_link", { resource_id, role, ends_at }));
  };
  const end = (how: "renew" | "revoke") =>
    run(async () => {
      const latest = await call("sharing", { resource_id }); // The last poll may be seconds old.
      const losers = latest.people.filter(({ sources }) =>
        sources.every((source) => source === `${role}_link`),
      );
      const text = `${t(`link.${how}_text`)} ${whoLoses(losers)}`;
      if (
        !(await confirm({
          title: t(`link.${how}_title`),
          text,
          warning: unsentOf(losers, latest),
          yes: t(`link.${how}`),
          destroys: true,
        }))
      )
        return;
      if (how === "revoke") await call("revoke_link", { resource_id, role });
      else await call("set_link", { resource_id, role, ends_at: lapsed ? null : ends_at, renew: true });
      setTyped(undefined);
    });
  return (
    <details>
      <summary>{t("link.more")}</summary>
      <div class="invitation">
        {url && (
          <img
            loading="lazy"
            class="qr"
            src={`/api/resources/${resource_id}/links/${role}/qr.svg?${edition}`}
            alt={t("link.qr")}
          />
        )}
        <form class="stack" onSubmit={saveEnd}>
          {url && (
            <input
              type="text"
              readOnly
              aria-label={t("link.address")}
              value={url}
              onFocus={(event) => event.currentTarget.select()}
            />
          )}
          <div class="field">
            <label for={id}>{t("link.last_day")}</label>
            <div class="row">
              <input
                id={id}
                type="date"
                class="grow"
                min={dayOf(sharing.now)}
                max="2200-01-01"
                value={typed ?? stored}
                onInput={(event) => setTyped(event.currentTarget.value)}
              />
              <button type="submit" disabled={(typed ?? stored) === stored}>
                {t("profile.save")}
              </button>
            </div>
          </div>
          <div class="buttons">
            <button type="button" onClick={() => end("renew")}>
              {t("link.renew")}
            </button>
            <button type="button" class="plain destroys" onClick={() => end("revoke")}>
              {t("link.revoke")}
            </button>
          </div>
        </form>
      </div>
    </details>
  );
}
