import { BookOpen, Check, Copy, FolderDown, QrCode, Share2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../device/client";
import { status } from "../device/queries";
import type { RouteCard } from "../generated/device";
import { Tool } from "../sharing/parts";
import { language, t } from "../shell/language";
import { ProblemNotice } from "../ui/Notice";
import { confirm } from "../ui/questions";
import { useAction } from "../ui/useAction";

const PRODUCTS = [
  ["signs", QrCode, "live.signs"],
  ["leaflet", BookOpen, "live.leaflet"],
  ["site.zip", FolderDown, "live.site"],
] as const;

/** The edition that the public has, whatever the draft is doing meanwhile. */
export function LiveWalk({ card: { id: route_id, content, publication } }: { card: RouteCard }) {
  const path = `/walks/${publication.name}`;
  const url = (status.value?.profile.config?.public_origin || location.origin) + path;
  const [copied, setCopied] = useState(false);
  const action = useAction();
  const withdraw = async () => {
    const question = {
      title: t("live.withdraw_title"),
      text: t("live.withdraw_text"),
      yes: t("live.withdraw"),
    };
    if (await confirm({ ...question, destroys: true })) await call("withdraw_walk", { route_id });
  };
  return (
    <section class="card stack live-walk" aria-labelledby="live-title">
      <div>
        <h3 id="live-title">{t("live.title", { number: publication.edition })}</h3>
        <a href={url} target="_blank" rel="noopener">
          {url}
        </a>
      </div>
      <div class="row">
        <button
          type="button"
          class="primary grow"
          onClick={() =>
            action.run(
              () => navigator.clipboard.writeText(url),
              () => setCopied(true),
            )
          }
        >
          {copied ? <Check /> : <Copy />}
          <span aria-live="polite">{t(copied ? "code.copied" : "live.copy")}</span>
        </button>
        {"share" in navigator && (
          // Closing the system's sheet counts as a failure.
          <Tool
            Icon={Share2}
            label={t("link.pass_on")}
            onClick={() => navigator.share({ title: content.title, url }).catch(() => {})}
          />
        )}
      </div>
      <div class="tool-row">
        {PRODUCTS.map(([part, Icon, label]) => (
          <a
            key={part}
            class="button"
            href={`${path}/${part}?lang=${language.value}`}
            target="_blank"
            rel="noopener"
          >
            <Icon />
            {t(label)}
          </a>
        ))}
      </div>
      <button
        type="button"
        disabled={action.busy}
        onClick={() =>
          action.run(() => call("allow_copies", { route_id, allowed: !publication.allow_copies }))
        }
      >
        {t(publication.allow_copies ? "live.forbid_copies" : "live.allow_copies")}
      </button>
      <ProblemNotice problem={action.problem} />
      <button type="button" class="plain destroys" onClick={() => action.run(withdraw)}>
        {t("live.withdraw")}
      </button>
    </section>
  );
}
