/** The text in the editor. It saves itself, takes in other editors' changes, and survives a closed tab. */
import { body, http, type Problem } from "../../api/client";
import { Signal } from "../../api/signal";
import type { Schemas } from "../../api/types";

const SAVE_AFTER_MS = 500;
/** Someone who types without a break still gets saved. */
const SAVE_WITHIN_MS = 4000;
const RETRY_MS = 3000;

type Unsaved = { base: string; text: string };
export type DraftState = Unsaved & { saved?: Schemas["ScriptText"]; problem?: Problem; clashed?: boolean };

export class Draft {
  readonly state = new Signal<DraftState>({ base: "", text: "" });
  private readonly storageKey: string;
  private timer: number | undefined;
  private unsavedSince = 0;
  private busy = false;
  private again = false;

  constructor(private readonly id: string) {
    this.storageKey = `studio.draft.${id}`;
    const left = localStorage.getItem(this.storageKey);
    if (left) this.state.set(JSON.parse(left) as Unsaved);
  }

  type(text: string): void {
    this.change({ text });
    this.unsavedSince ||= Date.now();
    this.syncIn(Math.min(SAVE_AFTER_MS, this.unsavedSince + SAVE_WITHIN_MS - Date.now()));
  }

  /** The file has a new revision, which may be our own. */
  noticed(revision: string | undefined): void {
    if (!this.state.value.saved || revision !== this.state.value.saved.revision) void this.sync();
  }

  async sync(): Promise<void> {
    clearTimeout(this.timer);
    this.again = this.busy;
    if (this.busy) return;
    this.busy = true;
    this.unsavedSince = 0;
    const { base, text } = this.state.value;
    const params = { path: { id: this.id } };
    try {
      const saved = await body(
        text === base
          ? http.GET("/api/scripts/{id}", { params })
          : http.PUT("/api/scripts/{id}", { params, body: { base, text } }),
      );
      const clashed = saved.clashed || (this.state.value.clashed && saved.text.includes("[Changed in two places"));
      // What was typed meanwhile is an edit of the text that was sent, and the next save merges it as such.
      const texts = this.state.value.text === text ? { base: saved.text, text: saved.text } : { base: text };
      this.change({ ...texts, saved, clashed, problem: undefined });
    } catch (error) {
      this.change({ problem: error as Problem });
      if (text !== base && ![413, 422].includes((error as Problem).status)) this.syncIn(RETRY_MS);
    }
    this.busy = false;
    if (this.again) this.syncIn(SAVE_AFTER_MS);
  }

  private syncIn(delayMs: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sync(), delayMs);
  }

  private change(changes: Partial<DraftState>): void {
    this.state.set({ ...this.state.value, ...changes });
    const { base, text } = this.state.value;
    try {
      if (text === base) localStorage.removeItem(this.storageKey);
      else localStorage.setItem(this.storageKey, JSON.stringify({ base, text }));
    } catch {
      // The browser's store is full. The save to the service is what counts.
    }
  }
}
