/** Moves a Sheet, outside React: one transform a frame, and no frames at all while the text rests. */
import { serviceNow } from "../api/connection";
import { pull, type Spring } from "./motion";
import { type Prompter, wordAt } from "./position";
import type { Sheet } from "./Sheet";

/** Of the spring, per second. A voice arrives a word at a time, and needs more smoothing than a clock. */
const RATES = { clock: 5, voice: 4.5, still: 14 };
const LONGEST_FRAME_S = 0.05;

export class Scroller {
  private spring: Spring = { at: 0, speed: 0 };
  private frame = 0;
  private drawnAt = 0;
  /** A place that a finger has chosen, shown until the service has it too. */
  private held: number | null = null;
  private clockOffset = 0;

  constructor(
    private readonly page: HTMLElement,
    readonly sheet: Sheet,
    private readonly view: { height: number; readingLine: number },
    private prompter: Prompter,
  ) {
    this.snapTo(wordAt(prompter, serviceNow()));
    this.wake();
  }

  get word(): number {
    return this.held ?? wordAt(this.prompter, serviceNow());
  }

  follow(prompter: Prompter): void {
    this.prompter = prompter;
    this.wake();
  }

  /** Moves the text with a finger, and tells which word that puts on the reading line. */
  drag(pixels: number): number {
    const y = this.spring.at + pixels;
    this.cover(y);
    this.held = this.sheet.wordAt(y);
    this.spring = { at: this.sheet.heightOf(this.held), speed: 0 };
    this.draw();
    return this.held;
  }

  hold(word: number | null): void {
    this.held = word;
    this.wake();
  }

  stop(): void {
    cancelAnimationFrame(this.frame);
  }

  private wake(): void {
    if (this.frame) return;
    this.drawnAt = performance.now();
    this.frame = requestAnimationFrame(this.step);
  }

  private step = (time: number): void => {
    const seconds = Math.max(0, (time - this.drawnAt) / 1000);
    this.drawnAt = time;
    const now = this.steadyNow(time);
    const running = this.held === null && this.prompter.since !== null;
    const spoken = this.held === null && this.prompter.status === "playing";
    const rate = running ? RATES.clock : spoken ? RATES.voice : RATES.still;
    const word = this.held ?? wordAt(this.prompter, now);
    if (!this.sheet.holds(word)) this.snapTo(word);
    // Aiming ahead by the spring's own delay puts the right word on the line.
    const target = this.sheet.heightOf(running ? wordAt(this.prompter, now + 2 / rate) : word);
    this.spring = pull(this.spring, target, rate, Math.min(seconds, LONGEST_FRAME_S));
    const waiting = !running || word >= this.prompter.stop_at;
    const resting = waiting && Math.abs(this.spring.at - target) < 0.05 && Math.abs(this.spring.speed) < 0.5;
    if (resting) this.spring = { at: target, speed: 0 };
    this.cover(this.spring.at);
    this.draw();
    this.frame = resting ? 0 : requestAnimationFrame(this.step);
  };

  /** The frame's own time on the service's clock. The time at which this code happens to run would jitter. */
  private steadyNow(time: number): number {
    const offset = serviceNow() - performance.now() / 1000;
    if (Math.abs(offset - this.clockOffset) > 0.05) this.clockOffset = offset;
    return time / 1000 + this.clockOffset;
  }

  private snapTo(word: number): void {
    this.sheet.openAt(word);
    this.cover(this.sheet.heightOf(word));
    this.spring = { at: this.sheet.heightOf(word), speed: 0 };
    this.draw();
  }

  private cover(y: number): void {
    const { height, readingLine } = this.view;
    this.sheet.cover(y - readingLine - height / 2, y - readingLine + height * 1.5);
  }

  private draw(): void {
    this.page.style.transform = `translate3d(0, ${this.view.readingLine - this.spring.at}px, 0)`;
  }
}
