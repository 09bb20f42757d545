/** The list: the way to every contribution that needs no map. */
import { signal } from "@preact/signals";
import { MapPinPlus, ThumbsDown, ThumbsUp } from "lucide-preact";
import { language, t } from "../setup";
import type { Figure } from "./figures";
import { Sign } from "./parts";
import {
  atOnePlace,
  category,
  drawn,
  figureFor,
  isOpen,
  listed,
  looks,
  order,
  own,
  ownHere,
  waiting,
  walk,
} from "./state";

const PAGE = 20;
/** By list, and kept while a contribution is open, so that going back finds its row. */
const lengths = signal<Record<string, number>>({});

export function Overview() {
  const here = atOnePlace.value;
  const reviews = new Map(ownHere.value.map(({ id, review }) => [id, review]));
  return (
    <>
      {isOpen.value && (
        <a class="button primary" href="#new">
          <MapPinPlus />
          {t("suggest.title")}
        </a>
      )}
      {here && <List name="here" figures={drawn.value.filter(({ id }) => here.has(id))} />}
      <List name="waiting" figures={waiting.value} />
      <List
        name="own"
        figures={ownHere.value.map(figureFor).sort((a, b) => Number(b.hidden) - Number(a.hidden))}
        reviews={reviews}
      />
      <div class="filters">
        <div class="field">
          <label for="category-filter">{t("suggest.category")}</label>
          <select
            id="category-filter"
            value={category.value}
            onChange={(event) => (category.value = event.currentTarget.value)}
          >
            <option value="">{t("suggestions.all")}</option>
            {[...looks.value].map(([id, { name, letters }]) => (
              <option key={id} value={id}>
                {name} ({letters})
              </option>
            ))}
          </select>
        </div>
        <div class="field">
          <label for="order">{t("suggestions.order")}</label>
          <select
            id="order"
            value={order.value}
            onChange={(event) => (order.value = event.currentTarget.value as typeof order.value)}
          >
            <option value="newest">{t("suggestions.newest")}</option>
            <option value="votes">{t("suggestions.votes")}</option>
          </select>
        </div>
      </div>
      <List name="public" figures={listed.value} />
      {listed.value.length ? <Downloads /> : <p class="quiet">{t("suggestions.none")}</p>}
    </>
  );
}

function Downloads() {
  const query = new URLSearchParams({ lang: language, category: category.value, walk: walk ?? "" });
  return (
    <p class="facts">
      {["GeoJSON", "CSV"].map((format) => (
        <a
          key={format}
          class="button plain"
          download
          href={`/api/contributions.${format.toLowerCase()}?${query}`}
        >
          {t("contribution.export", { format })}
        </a>
      ))}
    </p>
  );
}

function List({
  name,
  figures,
  reviews,
}: {
  name: string;
  figures: Figure[];
  reviews?: Map<string, string>;
}) {
  const length = lengths.value[name] ?? (name === "own" ? PAGE / 4 : PAGE);
  if (!figures.length) return null;
  return (
    <section aria-labelledby={`list-${name}`}>
      <h2 class="eyebrow" id={`list-${name}`}>
        {t(`suggestions.list.${name}`, { count: figures.length })}
      </h2>
      <ul class="rows">
        {figures.slice(0, length).map((figure) => (
          <Row key={figure.id} figure={figure} review={reviews?.get(figure.id)} />
        ))}
      </ul>
      {figures.length > length && (
        <button type="button" onClick={() => (lengths.value = { ...lengths.value, [name]: length + PAGE })}>
          {t("suggestions.more")}
        </button>
      )}
    </section>
  );
}

function Row({ figure, review = "pending" }: { figure: Figure; review?: string }) {
  const vote = own.value?.votes[figure.id];
  const count = (name: "likes" | "dislikes", Icon: typeof ThumbsUp, isMine: boolean) => (
    <span class={isMine ? "with-icon own-vote" : "with-icon"}>
      <Icon />
      <span class="unseen">{t(`suggestions.${name}`)}</span> {figure[name].toLocaleString(language)}
      {isMine && <span class="unseen"> {t("suggestions.with_yours")}</span>}
    </span>
  );
  return (
    <li>
      <a class="entry" href={`#${figure.id}`}>
        <Sign category={figure.category} />
        <span class="grow">
          <b>{figure.title}</b>
          <span class="facts">
            <span>{looks.value.get(figure.category)?.name}</span>
            {figure.hidden ? (
              <span class="badge warning">{t(`suggestions.${review}`)}</span>
            ) : (
              <>
                {count("likes", ThumbsUp, vote === 1)}
                {count("dislikes", ThumbsDown, vote === -1)}
                {figure.status !== "open" && (
                  <span class="badge shared">{t(`contribution.status.${figure.status}`)}</span>
                )}
              </>
            )}
          </span>
        </span>
      </a>
    </li>
  );
}
