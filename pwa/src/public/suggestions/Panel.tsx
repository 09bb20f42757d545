import type { Signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Contribution } from "../../generated/device";
import type { MapRef } from "../../map/useLayer";
import { t } from "../setup";
import { addressOf, ask, useWork } from "./api";
import { Composer } from "./Composer";
import { Details } from "./Details";
import { Overview } from "./Overview";
import { Heading, Trouble } from "./parts";
import { fetchAll, isOpen, learn, news, own, participation, place } from "./state";

const ID = /^[0-9a-f-]{36}$/;

interface Props {
  map: MapRef;
  chosen: Signal<Contribution | undefined>;
}

export function Panel(props: Props) {
  const [id, part] = place.value;
  const loading = useWork();
  const before = useRef(id);
  useEffect(() => void loading.run(fetchAll), []);
  useEffect(() => {
    // Back in the list, the focus returns to the link that led away.
    const link = document.querySelector<HTMLElement>(`.suggestions a[href="#${CSS.escape(before.current)}"]`);
    if (id === "new" || ID.test(id)) document.querySelector(".suggestions")?.scrollIntoView();
    else if (before.current !== id) link?.focus();
    before.current = id;
  }, [id, part]);

  if (loading.trouble) {
    return (
      <>
        <Trouble text={loading.trouble} />
        <button type="button" onClick={() => loading.run(fetchAll)}>
          {t("suggestions.again")}
        </button>
      </>
    );
  }
  if (!participation.value) return <Loading />;
  if (participation.value.state === "off") return <p class="notice">{t("suggest.off")}</p>;
  return (
    <>
      <p class={news.value ? "notice" : "unseen"} role="status">
        {news.value}
      </p>
      {ID.test(id) ? (
        <One key={`${id}/${part}`} id={id} edits={part === "edit"} {...props} />
      ) : id === "new" && isOpen.value ? (
        <Composer map={props.map} />
      ) : (
        <Overview />
      )}
    </>
  );
}

function One({ id, edits, map, chosen }: Props & { id: string; edits: boolean }) {
  const loading = useWork();
  const shown = useRef(true);
  const take = (contribution: Contribution) => {
    learn(id, contribution);
    if (shown.current) chosen.value = contribution;
  };
  useEffect(() => {
    void loading.run(async () => take(await ask("GET", addressOf(id))));
    return () => {
      shown.current = false;
      chosen.value = undefined;
    };
  }, []);
  const contribution = chosen.value;
  if (loading.trouble) {
    return (
      <>
        <Heading back="#list">{t("suggestions.not_shown")}</Heading>
        <Trouble text={loading.trouble} />
      </>
    );
  }
  if (contribution?.id !== id) return <Loading />;
  return edits && (contribution.mine || own.value?.is_staff) ? (
    <Composer map={map} edited={contribution} />
  ) : (
    <Details contribution={contribution} onChange={take} />
  );
}

function Loading() {
  return (
    <p class="waiting">
      <span class="spinner" />
      {t("suggestions.loading")}
    </p>
  );
}
