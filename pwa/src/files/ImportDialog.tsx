import { ArrowLeftRight } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call, reading } from "../device/client";
import { TextField } from "../editing/TextField";
import type { ProblemDetails } from "../generated/device";
import { explain, language, t } from "../shell/language";
import { go, links } from "../shell/navigation";
import { protectStorage } from "../shell/offline";
import { Dialog } from "../ui/Dialog";
import { Notice, ProblemNotice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { type Kept, keepMedia } from "./bundles";
import { Contents } from "./Contents";
import { Progress, useSteps } from "./Progress";
import { answersTo, type Opened, type Order, openRouteFile } from "./reading";

const OTHER = { "lat-lon": "lon-lat", "lon-lat": "lat-lon" } as const;

interface Props {
  file: File;
  /** How many more were dropped with it. */
  others: number;
  onClose(): void;
}

export function ImportDialog({ file, others, onClose }: Props) {
  const [opened, setOpened] = useState<Opened>();
  const [title, setTitle] = useState<string>();
  const [partly, setPartly] = useState<Kept>();
  const [share, step] = useSteps();
  const opening = useAction();
  const importing = useAction();
  const open = (order?: Order) => opening.run(() => openRouteFile(file, order), setOpened);
  useEffect(() => void open(), [file]);
  const shown = !opening.busy && !opening.problem && opened;
  const order = opened?.preview.order;

  async function create(chosen: Opened): Promise<string | undefined> {
    protectStorage();
    try {
      const kept = partly ?? (await keepMedia(chosen, step));
      if (kept.refused.length && !partly) return void setPartly(kept);
      step(1);
      const preview = { ...chosen.preview, title: title ?? chosen.preview.title };
      return await call("import_preview", { preview, files: kept.files, language: language.value });
    } catch (error) {
      setPartly(undefined);
      await call("sweep_files", {});
      throw error;
    }
  }
  const close = () => {
    if (partly) void call("sweep_files", {});
    onClose();
  };

  return (
    <Dialog wide title={t("import.title")} onClose={close}>
      {opening.busy && <Progress label={t("import.reading", { name: file.name })} share={reading.value} />}
      {opening.problem && <Refusal name={file.name} problem={opening.problem} onAnswer={open} />}
      {shown && (
        <>
          {others > 0 && <Notice>{t("import.only_first", { name: file.name })}</Notice>}
          <TextField label={t("field.title")} value={title ?? shown.preview.title} onInput={setTitle} />
          <Contents preview={shown.preview} />
        </>
      )}
      {order && (
        <div class="buttons">
          <button type="button" onClick={() => open(opening.problem ? order : OTHER[order])}>
            <ArrowLeftRight />
            {t("import.swap")}
          </button>
        </div>
      )}
      {importing.busy && Boolean(opened?.media.size) && (
        <Progress label={t("import.unpacking")} share={share} />
      )}
      {partly && (
        <Notice tone="warning">
          {partly.refused.map(([path, problem]) => (
            <p key={path}>
              {path}: {explain(problem)}
            </p>
          ))}
        </Notice>
      )}
      <ProblemNotice problem={importing.problem} />
      <div class="actions">
        <button type="button" onClick={close}>
          {t("cancel")}
        </button>
        {shown && (
          <button
            type="button"
            class="primary"
            disabled={importing.busy}
            onClick={() =>
              importing.run(
                () => create(shown),
                (routeId) => routeId && go(links.route(routeId)),
              )
            }
          >
            {partly ? t("import.without", { count: partly.refused.length }) : t("draft.create")}
          </button>
        )}
      </div>
    </Dialog>
  );
}

interface RefusalProps {
  name: string;
  problem: ProblemDetails;
  onAnswer(order: Order): void;
}

function Refusal({ name, problem, onAnswer }: RefusalProps) {
  const answers = answersTo(problem);
  return (
    <>
      <Notice tone={answers.length ? "warning" : "bad"}>
        {name}: {explain(problem)}
      </Notice>
      {problem.code === "coordinates_ambiguous" && <p class="quiet">{t("import.order_help")}</p>}
      <div class="buttons file-answers">
        {answers.map(([answer, label]) => (
          <button type="button" key={answer} onClick={() => onAnswer(answer)}>
            {label}
          </button>
        ))}
      </div>
    </>
  );
}
