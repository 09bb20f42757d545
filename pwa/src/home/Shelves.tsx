import { useEffect, useRef, useState } from "preact/hooks";
import { call, problemOf } from "../device/client";
import { status, useQuery } from "../device/queries";
import { online } from "../device/signal";
import type { Shelves as Both, Shelf } from "../generated/device";
import welcome from "../gnomes/drawings/welcome.svg";
import { cacheOf, forgetMedia } from "../media/sources";
import { useFinds, useTyped } from "../sharing/useTyped";
import { t } from "../shell/language";
import { ProblemNotice, Waiting } from "../ui/Notice";
import { RouteTile } from "./RouteTile";

const TILES_AT_ONCE = 24;

/** Python forgets a route that was withdrawn, but only the page reaches the files that were fetched for it. */
async function sweepMedia(): Promise<void> {
  const prefix = cacheOf("");
  const route_ids = (await caches.keys()).flatMap((name) =>
    name.startsWith(prefix) ? name.slice(prefix.length) : [],
  );
  await Promise.all((await call("unknown_routes", { route_ids })).map(forgetMedia));
}

export function Shelves() {
  const [text, setText] = useState("");
  const [most, setMost] = useState(TILES_AT_ONCE);
  const query = useTyped(text);
  const finds = useFinds(query, async () =>
    status.value?.profile.me ? call("search_server", { query }) : null,
  );
  const { data, problem } = useQuery("shelves", { most, query, from_server: finds ?? {} });
  // The last answer stays until the next is there, so that typing does not make the lists flicker.
  const last = useRef<{ shelves: Both; query: string }>(undefined);
  if (data) last.current = { shelves: data, query };
  useEffect(() => {
    if (status.value?.online) call("catch_up", {}).catch(problemOf); // At the start, the app looks anyway.
    sweepMedia().catch(console.warn);
  }, []);

  if (!last.current)
    return problem ? <ProblemNotice problem={problem} /> : <Waiting>{t("starting")}</Waiting>;
  const { mine, shared, is_empty } = last.current.shelves;
  if (is_empty) {
    return (
      <section class="welcome">
        <img src={welcome} alt="" width={600} height={200} />
        <h2>{t("welcome.title")}</h2>
        <p>{t("welcome.text")}</p>
        <p class="quiet">{t("welcome.next")}</p>
      </section>
    );
  }
  const count = mine.total + shared.total;
  const more = () => setMost(most + 2 * TILES_AT_ONCE);
  return (
    <>
      <div class="search">
        <input
          type="search"
          aria-label={t("search.label")}
          placeholder={t("search.label")}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <p class="quiet small" role="status">
          {query &&
            (last.current.query === query
              ? `${count ? t("search.found", { count }) : t("search.none")} ${online.value ? "" : t("search.offline")}`
              : t("search.busy"))}
        </p>
      </div>
      <ProblemNotice problem={problem} />
      <List title={t("home.mine")} shelf={mine} onMore={more} />
      <List title={t("home.shared")} shelf={shared} onMore={more} />
    </>
  );
}

function List({ title, shelf: { tiles, total }, onMore }: { title: string; shelf: Shelf; onMore(): void }) {
  if (!total) return null;
  return (
    <section class="shelf" aria-label={title}>
      <h2 class="eyebrow">{title}</h2>
      <ul>
        {tiles.map((tile) => (
          <RouteTile key={tile.card.id} {...tile} />
        ))}
      </ul>
      {total > tiles.length && (
        <button type="button" onClick={onMore}>
          {t("home.more", { count: total - tiles.length })}
        </button>
      )}
    </section>
  );
}
