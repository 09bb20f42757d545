import { useSignal } from "@preact/signals";
import { Send } from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Contribution, ContributionWrite } from "../../generated/device";
import type { MapRef } from "../../map/useLayer";
import { ContributionForm } from "../../suggesting/ContributionForm";
import { BLANK, pointsOf } from "../../suggesting/shape";
import { language, t } from "../setup";
import { addressOf, isRefusal, Refusal, useWork } from "./api";
import {
  type Draft,
  dropDraft,
  keepDraft,
  newId,
  type Photo,
  readDraft,
  readPhoto,
  sendDraft,
} from "./drafts";
import { Heading, Trouble } from "./parts";
import { fetchOwn, learn, moveOn, own, participation, walk } from "./state";

function draftOf(edited?: Contribution): Draft {
  if (!edited) return { id: newId(), input: { ...BLANK, walk } };
  const { id, geometry, category, title, description, name, photo, revision } = edited;
  return {
    id,
    input: { ...BLANK, geometry, category, title, description, name, photo, walk: edited.walk, revision },
  };
}

/** Writes a new contribution, or edits one. */
export function Composer({ map, edited }: { map: MapRef; edited?: Contribution }) {
  const key = edited?.id ?? `new/${walk ?? ""}`;
  const back = `#${edited?.id ?? "list"}`;
  const corrects = Boolean(edited && !edited.mine && own.value?.is_staff);
  const draft = useSignal<Draft | undefined>(undefined);
  const photo = useSignal<Photo | undefined>(undefined);
  const keeping = useSignal<"untouched" | "keeping" | "kept" | "not_kept">("untouched");
  const [picking, sending] = [useWork(), useWork()];
  const address = useMemo(
    () => photo.value && URL.createObjectURL(new Blob([photo.value.bytes])),
    [photo.value],
  );
  useEffect(() => () => URL.revokeObjectURL(address ?? ""), [address]);
  useEffect(() => {
    void readDraft(key)
      .catch(() => [])
      .then(([kept, keptPhoto]) => {
        photo.value = keptPhoto;
        draft.value = kept ?? draftOf(edited);
        if (kept) keeping.value = "kept";
      });
  }, []);

  async function keep(changes: Partial<Draft>): Promise<void> {
    const next = { ...(draft.value as Draft), ...changes };
    const unkept = next.input.photo !== draft.value?.input.photo || keeping.value === "not_kept";
    draft.value = next;
    keeping.value = "keeping";
    const failed = await keepDraft(key, next, unkept ? photo.value : undefined).catch(() => true);
    if (failed || draft.value === next) keeping.value = failed ? "not_kept" : "kept";
  }
  const change = (fields: Partial<ContributionWrite>) =>
    keep({ input: { ...(draft.value as Draft).input, ...fields } });
  const addPhoto = async (file: File) => {
    photo.value = await readPhoto(file);
    await change({ photo: photo.value.hash });
  };
  async function send(): Promise<void> {
    const asked = draft.value as Draft;
    if (!pointsOf(asked.input.geometry).length) throw new Refusal("not_on_map", t("suggestions.not_on_map"));
    const sent = await sendDraft(asked, photo.value, corrects).catch(async (error) => {
      // An id that was removed, or is now someone else's, would be refused for ever.
      const isSpent =
        !edited &&
        (["contribution_removed", "not_found", "forbidden"] as const).some((code) => isRefusal(error, code));
      if (isSpent) await keep({ id: newId() });
      throw error;
    });
    await dropDraft(key).catch(() => {});
    learn(sent.id, sent);
    await fetchOwn().catch(() => {});
    moveOn(sent.id, t(sent.review === "pending" && !corrects ? "suggest.sent" : "suggestions.saved"));
  }
  async function discard(): Promise<void> {
    if (keeping.value !== "untouched" && !confirm(t("suggestions.discard_question"))) return;
    await dropDraft(key).catch(() => {});
    location.replace(back);
  }

  const input = draft.value?.input;
  const source = input?.photo === photo.value?.hash ? address : `${addressOf(key)}/photos/${input?.photo}`;
  return (
    <>
      <Heading back={back}>{t(edited ? "suggestions.edit_title" : "suggest.title")}</Heading>
      {edited && (
        <p class="notice warning">{t(corrects ? "suggestions.corrects" : "suggestions.edit_warning")}</p>
      )}
      {input && (
        <fieldset class="composer" disabled={sending.busy}>
          <ContributionForm
            t={t}
            language={language}
            map={map}
            categories={participation.value?.categories ?? []}
            write={input}
            picture={
              <span class="picture">
                <img src={source} alt={t("suggest.photo")} />
              </span>
            }
            busy={picking.busy}
            onChange={(fields) => sending.busy || change(fields)}
            onPhoto={(file) => picking.run(() => addPhoto(file))}
          >
            <Trouble text={picking.trouble} />
            <Trouble text={sending.trouble} />
            <p class="quiet small">{t(`suggestions.${keeping.value}`)}</p>
            <div class="actions">
              <button type="button" onClick={discard}>
                {t("suggestions.discard")}
              </button>
              <button type="button" class="primary" disabled={picking.busy} onClick={() => sending.run(send)}>
                {sending.busy ? <span class="spinner" /> : <Send />}
                {t("suggestions.send")}
              </button>
            </div>
          </ContributionForm>
        </fieldset>
      )}
    </>
  );
}
