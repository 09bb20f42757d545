/** Plays a station's recordings in turn, all through one audio element. */
export interface Programme {
  title: string;
  album: string;
  picture?: string;
  recordings: string[];
  /** How long a station with no sound keeps the next one waiting. */
  readingMs: number;
}

type State = "playing" | "paused" | "reading" | "failed" | "over";

export class Player {
  state: State = "over";
  programme?: Programme;
  /** The number of the recording, from 0. */
  part = 0;
  private reading?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly audio: HTMLAudioElement,
    private readonly onChange: () => void,
  ) {
    audio.onplay = () => audio.paused || this.become("playing");
    // Also a call, or headphones that were pulled out.
    audio.onpause = () => this.state === "playing" && audio.paused && !audio.ended && this.become("paused");
    audio.onended = () => this.skip();
    audio.onerror = () => this.state === "playing" && this.become("failed");
    const actions: [MediaSessionAction, () => void][] = [
      ["play", () => this.resume()],
      ["pause", () => this.pause()],
      ["previoustrack", () => this.replay()],
      ["nexttrack", () => this.skip()],
    ];
    for (const [action, handler] of actions) navigator.mediaSession?.setActionHandler(action, handler);
  }

  /** Whether a recording has been begun and is not over. */
  get hasSound(): boolean {
    return this.state !== "over" && this.state !== "reading";
  }

  /** Call it in a tap. Safari lets an element play by itself only after that. */
  unlock(): void {
    this.audio.load();
  }

  play(programme: Programme): void {
    this.programme = programme;
    const { title, album, picture } = programme;
    if (navigator.mediaSession) {
      const artwork = picture ? [{ src: picture }] : [];
      navigator.mediaSession.metadata = new MediaMetadata({ title, album, artwork });
    }
    this.replay();
  }

  replay(): void {
    clearTimeout(this.reading);
    if (this.programme?.recordings.length) {
      this.start(0);
    } else {
      this.reading = setTimeout(() => this.stop(), this.programme?.readingMs);
      this.become("reading");
    }
  }

  pause(): void {
    this.audio.pause();
  }

  resume(): void {
    if (this.state === "over") this.replay();
    else if (this.state === "failed") this.start(this.part);
    else if (this.state === "paused") this.sound();
  }

  skip(): void {
    if (this.hasSound && this.programme?.recordings[this.part + 1]) this.start(this.part + 1);
    else this.stop();
  }

  stop(): void {
    clearTimeout(this.reading);
    this.become("over");
  }

  private start(part: number): void {
    this.part = part;
    this.audio.src = this.programme?.recordings[part] ?? "";
    this.sound();
    this.become("playing");
  }

  private sound(): void {
    // A browser that wants another tap gets a button for it.
    this.audio.play().catch(({ name }) => name === "NotAllowedError" && this.become("paused"));
  }

  private become(state: State): void {
    this.state = state;
    if (state === "over" || state === "reading") this.audio.pause();
    this.onChange();
  }
}
