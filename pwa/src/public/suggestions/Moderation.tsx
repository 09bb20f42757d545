import { useState } from "preact/hooks";
import { TextField } from "../../editing/TextField";
import type { Contribution } from "../../generated/device";
import { t } from "../setup";
import { addressOf, useWork, write } from "./api";
import type { Props } from "./Details";
import { Trouble } from "./parts";
import { fetchOwn, news } from "./state";

const STATUSES: Contribution["status"][] = ["open", "considering", "planned", "done", "declined"];

export function Moderation({ contribution, onChange }: Props) {
  const { id, review, revision } = contribution;
  const [reason, setReason] = useState("");
  const [reply, setReply] = useState(contribution.reply);
  const [status, setStatus] = useState<string>(contribution.status);
  const work = useWork();
  const put = (part: string, body: object) => () =>
    work.run(async () => {
      news.value = "";
      onChange(await write("PUT", `${addressOf(id)}/${part}`, body));
      news.value = t("suggestions.saved");
      await fetchOwn();
    });
  return (
    <section class="card stack" aria-labelledby="moderation">
      <h3 id="moderation">{t("suggestions.moderation")}</h3>
      {review !== "rejected" && (
        <TextField label={t("suggestions.reason")} value={reason} onInput={setReason} />
      )}
      <div class="actions">
        {review !== "rejected" && (
          <button type="button" onClick={put("review", { review: "rejected", revision, reason })}>
            {t("suggestions.reject")}
          </button>
        )}
        {review !== "approved" && (
          <button type="button" class="primary" onClick={put("review", { review: "approved", revision })}>
            {t("suggestions.approve")}
          </button>
        )}
      </div>
      <Trouble text={work.trouble} />
      <div class="field">
        <label for="contribution-status">{t("contribution.status")}</label>
        <select
          id="contribution-status"
          value={status}
          onChange={(event) => setStatus(event.currentTarget.value)}
        >
          {STATUSES.map((one) => (
            <option key={one} value={one}>
              {t(`contribution.status.${one}`)}
            </option>
          ))}
        </select>
      </div>
      <TextField label={t("suggestions.public_reply")} rows={3} value={reply} onInput={setReply} />
      <button type="button" onClick={put("response", { status, reply })}>
        {t("suggestions.save_response")}
      </button>
    </section>
  );
}
