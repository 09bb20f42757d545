/** The open form of a contribution. It hands every state of the input to Python to keep. */
import { signal } from "@preact/signals";
import { call, changes, type Files, problemOf } from "../device/client";
import type { ContributionWrite, ProblemDetails, SuggestionForm } from "../generated/device";
import type { Picked } from "../media/picking";
import { protectStorage } from "../shell/offline";
import { BLANK } from "./shape";

export class Keeper {
  readonly write = signal<ContributionWrite | undefined>(undefined);
  readonly state = signal<"untouched" | "keeping" | "kept">("untouched");
  readonly failure = signal<ProblemDetails | null>(null);
  private form?: SuggestionForm;
  /** Only the page outlives the worker, so it holds on to a photo until storage has it. */
  private unkept: Files = {};
  private latest: Promise<unknown>;

  constructor(private readonly id: string) {
    this.latest = call("open_suggestion", { suggestion_id: id }).then(
      (form) => {
        this.form = form;
        this.write.value = form.write ?? BLANK;
        if (form.write) this.state.value = "kept";
      },
      (error) => (this.failure.value = problemOf(error)),
    );
    changes.addEventListener("restart", this.resume);
  }

  change(fields: Partial<ContributionWrite>): void {
    const { form, unkept } = this;
    if (!form) return;
    if (!form.write) protectStorage();
    const write = { ...(form.write ?? BLANK), ...fields };
    this.form = { ...form, write };
    this.write.value = write;
    this.state.value = "keeping";
    const photo_size = unkept[write.photo ?? ""]?.bytes.byteLength;
    this.latest = call(
      "keep_suggestion",
      { suggestion_id: this.id, era: form.era, write, photo_size },
      unkept,
    )
      .catch(problemOf)
      .then((failure) => {
        if (!failure && this.unkept === unkept) this.unkept = {};
        if (this.write.value !== write) return;
        this.failure.value = failure;
        this.state.value = "kept";
      });
  }

  addPhoto({ hash, bytes, type }: Picked): void {
    this.unkept = { [hash]: { bytes, type } };
    this.change({ photo: hash });
  }

  settled(): Promise<unknown> {
    return this.latest;
  }

  async close(): Promise<void> {
    await this.latest;
    changes.removeEventListener("restart", this.resume);
    await call("close_suggestion", { suggestion_id: this.id }).catch(problemOf);
  }

  private readonly resume = () => {
    call("open_suggestion", { suggestion_id: this.id }).catch(problemOf);
    if (this.form?.write) this.change({});
  };
}
