import { Pencil, ThumbsDown, ThumbsUp, Trash2 } from "lucide-preact";
import type { Contribution } from "../../generated/device";
import { language, t } from "../setup";
import { addressOf, useWork, write } from "./api";
import { Moderation } from "./Moderation";
import { Heading, Sign, Trouble } from "./parts";
import { fetchOwn, isOpen, isPublic, learn, looks, moveOn, own, participation, walk } from "./state";

/** In digits alone, English leaves open which is the month. */
const DAY = { day: "numeric", month: "short", year: "numeric" } as const;

export interface Props {
  contribution: Contribution;
  onChange(contribution: Contribution): void;
}

export function Details({ contribution, onChange }: Props) {
  const { id, title, review, status, photo, mine } = contribution;
  const work = useWork();
  const isStaff = own.value?.is_staff;
  const date = new Date(contribution.created_at * 1000).toLocaleDateString(language, DAY);
  async function remove(): Promise<void> {
    if (!confirm(t("suggestions.delete_question", { title }))) return;
    await write("DELETE", addressOf(id));
    learn(id);
    await fetchOwn().catch(() => {});
    moveOn("list", t("suggestions.deleted"));
  }
  return (
    <>
      <Heading back="#list">{title}</Heading>
      <p class="facts">
        <Sign category={contribution.category} />
        <span>{looks.value.get(contribution.category)?.name}</span>
        <span>{[contribution.name, date].filter(Boolean).join(", ")}</span>
        {review === "approved" && <span class="badge shared">{t(`contribution.status.${status}`)}</span>}
        {contribution.corrected && <span class="badge">{t("suggestions.corrected")}</span>}
      </p>
      {review !== "approved" && (
        <p class="notice warning prose">{t(`suggestions.is_${review}`, { reason: contribution.reason })}</p>
      )}
      {photo && (
        <span class="picture">
          <img src={`${addressOf(id)}/photos/${photo}`} alt={t("suggest.photo")} />
        </span>
      )}
      {contribution.description && <p class="prose">{contribution.description}</p>}
      {contribution.walk_titles && !walk && (
        <a href={`/walks/${contribution.walk}`}>
          {t("suggestions.on_walk", { title: contribution.walk_titles[language] ?? "" })}
        </a>
      )}
      {contribution.reply && (
        <div class="card">
          <h3>{t("suggestions.reply")}</h3>
          <p class="prose">{contribution.reply}</p>
        </div>
      )}
      {review === "approved" && !isPublic(contribution) && (
        <p class="notice warning">{t("contribution.walk_gone")}</p>
      )}
      {isPublic(contribution) && <Voting contribution={contribution} onChange={onChange} />}
      <div class="buttons">
        {(mine ? isOpen.value : isStaff) && (
          <a class="button" href={`#${id}/edit`}>
            <Pencil />
            {t("suggestions.edit")}
          </a>
        )}
        {(mine || isStaff) && (
          <button type="button" class="plain destroys" onClick={() => work.run(remove)}>
            <Trash2 />
            {t("suggestions.delete")}
          </button>
        )}
      </div>
      <Trouble text={work.trouble} />
      {isStaff && <Moderation contribution={contribution} onChange={onChange} />}
      {review === "approved" && (
        <a class="small" href={`/report?about=/contributions/${id}&lang=${language}`}>
          {t("suggestions.report")}
        </a>
      )}
    </>
  );
}

function Voting({ contribution: { id, votes, my_vote }, onChange }: Props) {
  const work = useWork();
  const needsAccount = participation.value?.votes_need_account && !own.value?.has_account;
  const here = `${location.pathname}${location.search}#${id}`;
  const button = (vote: 1 | -1, name: "likes" | "dislikes", Icon: typeof ThumbsUp) => {
    const cast = async () =>
      onChange(await write("PUT", `${addressOf(id)}/vote`, { vote: my_vote === vote ? 0 : vote }));
    return (
      <button
        type="button"
        aria-pressed={my_vote === vote}
        disabled={!isOpen.value || (needsAccount && my_vote !== vote)}
        onClick={() => work.run(cast)}
      >
        <Icon />
        {t(`suggestions.${name}`)}{" "}
        {(votes[`account_${name}`] + votes[`guest_${name}`]).toLocaleString(language)}
      </button>
    );
  };
  return (
    <div class="stack voting">
      <div class="actions">
        {button(1, "likes", ThumbsUp)}
        {button(-1, "dislikes", ThumbsDown)}
      </div>
      <Trouble text={work.trouble} />
      <ul class="quiet small" aria-live="polite">
        {(["account", "guest"] as const).map((who) => (
          <li key={who}>
            {t(`suggestions.${who}_votes`, {
              likes: votes[`${who}_likes`],
              dislikes: votes[`${who}_dislikes`],
            })}
          </li>
        ))}
      </ul>
      {!isOpen.value && <p class="notice">{t("suggest.closed")}</p>}
      {isOpen.value && needsAccount && (
        <p class="notice">
          {t("suggestions.account_needed")}{" "}
          <a href={`/#/door/${encodeURIComponent(here)}`}>{t("suggestions.sign_in")}</a>
        </p>
      )}
    </div>
  );
}
