/** "Save this walk", in the element that `templates/walks/saving.jinja` renders. */
import { part, say } from "../dom";
import { t } from "../setup";
import { bytesOf, type Contents, fetchContents, isProblem, partsOf } from "./contents";
import { canSave, isRegistered, register, unregister } from "./registering";
import { keeping, SavedWalk } from "./SavedWalk";

const RETRY_MS = 2_000;

/** A button: its message's key after "save.", and what it does. */
type Choice = [label: string, act: () => unknown];

const size = (bytes: number) => t("save.megabytes", { size: Math.ceil(bytes / 100_000) / 10 });

export function offerSaving(panel: HTMLElement): void {
  const { save: base = "", chosen = "", language } = panel.dataset;
  const walk = new SavedWalk(base);
  const bar = part<HTMLProgressElement>(panel, "bar");
  /** Set while the walker is in the midst of something. */
  let busy: AbortController | undefined;

  function show(text: string, main?: Choice, other?: Choice): void {
    say(part(panel, "status"), text);
    const hadFocus = panel.contains(document.activeElement);
    const buttons = [main, other].map((choice, n) => {
      const button = part(panel, n ? "other" : "main");
      say(button, choice && t(`save.${choice[0]}`));
      button.onclick = () => Promise.resolve(choice?.[1]()).catch(fail);
      return button;
    });
    if (hadFocus) buttons.find((button) => !button.hidden)?.focus();
    panel.hidden = false;
  }

  async function check(trouble = ""): Promise<void> {
    busy?.abort();
    busy = undefined;
    bar.hidden = true;
    const contents = await walk.contents();
    if (!contents) return show(trouble || t("save.offer"), ["save", ask]);
    const lacking = await walk.lacking(contents);
    if (lacking.length || !(await isRegistered())) {
      const text = trouble || t("save.incomplete", { size: size(bytesOf(lacking)) });
      return show(text, ["resume", () => save(contents.chosen)], ["remove", remove]);
    }
    const whole = t("save.whole", { size: size(bytesOf(partsOf(base, contents))) });
    const remark = contents.language === language ? "" : ` ${t("save.other_language")}`;
    show(whole + remark, undefined, ["remove", remove]);
  }

  function fail(error: unknown): Promise<void> | undefined {
    if (error instanceof DOMException && error.name === "AbortError") return undefined;
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    return check(t(isFull ? "save.full" : isProblem(error, "not_found") ? "save.gone" : "save.failed"));
  }

  /** Rides out a break in the signal, until the walker stops it. */
  async function patiently<T>(attempt: () => Promise<T>, stop: AbortSignal, doing: string): Promise<T> {
    for (let text = doing; ; text = "waiting") {
      if (!stop.aborted) show(t(`save.${text}`), undefined, ["stop", check]);
      const result = await attempt().catch((error) => {
        if (!isProblem(error, "offline")) throw error;
        return new Promise<null>((resolve) => setTimeout(resolve, RETRY_MS, null));
      });
      if (stop.aborted) throw new DOMException("Stopped", "AbortError");
      if (result !== null) return result;
    }
  }

  async function measure(chosen: string): Promise<[Contents, AbortSignal]> {
    busy = new AbortController();
    const { signal } = busy;
    return [await patiently(() => fetchContents(base, chosen, signal), signal, "measuring"), signal];
  }

  async function ask(): Promise<void> {
    const [contents] = await measure(chosen);
    const bytes = bytesOf(partsOf(base, contents));
    const text = t(contents.map ? "save.size_with_map" : "save.size", { size: size(bytes) });
    show(text, ["confirm", () => save(chosen)], ["cancel", check]);
  }

  async function save(chosen: string): Promise<void> {
    void navigator.storage?.persist?.();
    const [contents, stop] = await measure(chosen);
    await register();
    const cache = await walk.adopt(contents);
    const lacking = await walk.lacking(contents);
    bar.max = bytesOf(partsOf(base, contents));
    let done = bar.max - bytesOf(lacking);
    bar.value = done;
    bar.hidden = false;
    for (const file of lacking) {
      const onBytes = (bytes: number) => (bar.value = done + Math.min(bytes, file.bytes));
      await patiently(keeping(cache, { ...file, onBytes }, stop), stop, "saving");
      done += file.bytes;
    }
    await check();
  }

  async function remove(): Promise<void> {
    if (!confirm(t("save.remove_question"))) return;
    await walk.remove();
    if (!(await SavedWalk.all()).length) await unregister();
    await check();
  }

  const cannot = () => show(t(isSecureContext ? "save.unsupported" : "save.insecure"));
  if (!canSave()) return void cannot();
  // The service worker has compared the saved walks with the server's.
  navigator.serviceWorker.onmessage = () => busy || check();
  check().catch(cannot);
}
