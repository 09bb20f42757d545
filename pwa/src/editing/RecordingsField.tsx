import { FileAudio, Mic, Square } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../device/client";
import type { StationContent } from "../generated/device";
import { Player } from "../media/Player";
import { type Picked, picked, pickRecording } from "../media/picking";
import { openMicrophone, type Recorder, record } from "../media/recorder";
import { Sounds } from "../route/StationBody";
import { type Message, t } from "../shell/language";
import { stopwatch } from "../shell/units";
import { labelIn } from "../translations/languages";
import { translating, translationOf } from "../translations/TranslationFields";
import { FileButton } from "../ui/FileButton";
import { Notice } from "../ui/Notice";
import { complain } from "../ui/toasts";
import { FileTools } from "./FileTools";
import type { Session } from "./session";
import { TextField } from "./TextField";
import { useFiles } from "./useFiles";

interface Props {
  session: Session<StationContent>;
  /** The translation whose recordings these are. Null for the main language. */
  tag: string | null;
  main: string;
}

export function RecordingsField({ session, tag, main }: Props) {
  const content = () => session.content.value;
  const recordings = () => (tag ? translationOf(content(), tag) : content()).recordings;
  const setting = (recordings: StationContent["recordings"]) =>
    tag ? translating(content(), tag, { recordings }) : { recordings };
  const [recorder, setRecorder] = useState<Recorder | "starting">();
  const begunIn = useRef(tag);
  // A recording stays with the language that it was begun in, so turning to another ends it.
  useEffect(() => {
    if (typeof recorder === "object" && begunIn.current !== tag) recorder.stop();
  }, [recorder, tag]);
  const [trouble, setTrouble] = useState<Message>();
  const add = (file: Picked, finishedTake?: string) => {
    const isNew = file.bytes.byteLength && recordings().every((other) => other.sha256 !== file.hash);
    if (!isNew) return session.change({}, { finishedTake });
    const added = [...recordings(), { sha256: file.hash, transcript: "" }];
    return session.change(setting(added), { file, finishedTake });
  };
  const { news, onFiles } = useFiles(session, async (file) => add(await pickRecording(file)));

  async function takeFrom(stream: MediaStream): Promise<void> {
    const take = await call("begin_take", { form_id: session.form.id, language: tag });
    const started = record(stream, take, () => setTrouble("recording.not_kept"));
    session.stoppers.add(started.stop);
    setRecorder(started);
    const sound = await started.finished;
    session.stoppers.delete(started.stop);
    await add(await picked(sound), take);
  }
  async function start(): Promise<void> {
    begunIn.current = tag;
    setRecorder("starting");
    setTrouble(undefined);
    const stream = await openMicrophone().catch((error: DOMException) =>
      setTrouble(error.name === "NotAllowedError" ? "recording.denied" : "recording.no_microphone"),
    );
    // The form may have closed while the browser was asking for permission.
    if (stream && !session.closed) await session.track(takeFrom(stream)).catch(complain);
    for (const track of stream?.getTracks() ?? []) track.stop();
    setRecorder(undefined);
  }

  return (
    <fieldset>
      <legend>{labelIn(tag, t("field.recordings"))}</legend>
      {tag && content().recordings.length > 0 && (
        <div class="stack source">
          <p class="small">{labelIn(main, t("compare.original"))}</p>
          <Sounds routeId={session.form.route_id} recordings={content().recordings} lang={main} />
        </div>
      )}
      {recordings().map((recording, index) => {
        const name = labelIn(tag, t("recording.number", { number: index + 1 }));
        return (
          <div class="file sound" key={recording.sha256}>
            <Player routeId={session.form.route_id} hash={recording.sha256} label={name} />
            <FileTools
              name={name}
              file={recording}
              files={recordings}
              onChange={(recordings) => session.change(setting(recordings))}
            />
            <TextField
              label={labelIn(tag, t("recording.transcript", { number: index + 1 }))}
              lang={tag ?? undefined}
              value={recording.transcript}
              rows={2}
              onInput={(transcript) =>
                session.change(setting(recordings().with(index, { ...recording, transcript })))
              }
            />
          </div>
        );
      })}
      {news}
      {trouble && <Notice tone="bad">{t(trouble)}</Notice>}
      {typeof recorder === "object" ? (
        <Recording recorder={recorder} formId={session.form.id} />
      ) : (
        <div class="buttons">
          <button type="button" disabled={recorder === "starting"} onClick={start}>
            <Mic />
            {t("recording.start")}
          </button>
          <FileButton multiple accept="audio/*,.m4a,.opus,.amr,.webm" onFiles={onFiles}>
            <FileAudio />
            {t("recording.add")}
          </FileButton>
        </div>
      )}
    </fieldset>
  );
}

function Recording({ recorder, formId }: { recorder: Recorder; formId: string }) {
  const [{ seconds, level }, setReading] = useState({ seconds: 0, level: 0 });
  useEffect(() => {
    const began = performance.now();
    const read = () => setReading({ seconds: (performance.now() - began) / 1000, level: recorder.level() });
    const timers = [
      setInterval(read, 80),
      setInterval(() => call("report_activity", { form_id: formId }), 5_000),
    ];
    return () => timers.forEach(clearInterval);
  }, [recorder]);
  return (
    <div class="recording">
      <span class="recording-time" role="timer">
        {stopwatch(seconds)}
      </span>
      <meter value={level} aria-label={t("recording.level")} />
      <button
        type="button"
        class="danger"
        ref={(button) => void (seconds || button?.focus())}
        onClick={recorder.stop}
      >
        <Square />
        {t("recording.stop")}
      </button>
    </div>
  );
}
