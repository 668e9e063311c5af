/** The part of the script that is near the screen, laid out and measured. The rest is not in the page at all. */
import { along, type Knot } from "./motion";
import { type Block, lastWhere } from "./position";

type Placed = { element: HTMLElement; top: number; bottom: number; lines: Knot[] };

/** Before each kind of block, in lines. */
const GAPS = { heading: 0.7, paragraph: 0.45, line: 0 };

function draw(block: Block): HTMLElement {
  const element = document.createElement("p");
  element.className = `script-${block.kind}`;
  element.dataset.start = String(block.start);
  const spoken = block.runs.filter((run) => run.kind === "spoken").map((run) => run.text);
  // `dir="auto"` would go by an English cue at the start of an Arabic line.
  const first = /\p{L}/u.exec(spoken.join(""))?.[0];
  element.dir = first ? (/[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]/.test(first) ? "rtl" : "ltr") : "auto";
  // Chinese and Japanese share characters, but draw them differently.
  if (/[\u3041-\u30ff]/.test(spoken.join(""))) element.lang = "ja";
  for (const run of block.runs) {
    const span = element.appendChild(document.createElement("span"));
    span.className = `script-${run.kind}${run.bold ? " script-bold" : ""}${run.italic ? " script-italic" : ""}`;
    span.textContent = run.text;
  }
  return element;
}

export class Sheet {
  private first = 0;
  private placed: Placed[] = [];
  private knots: Knot[] = [];
  private lines: Knot[] = [];
  lineHeight = 0;

  constructor(
    private readonly page: HTMLElement,
    private readonly blocks: readonly Block[],
    private readonly flipped: boolean,
  ) {}

  /** Whether the word's height is known. */
  holds(word: number): boolean {
    const index = this.blockOf(word);
    return index >= this.first && index < this.first + this.placed.length;
  }

  /** Starts afresh round a word. Heights from before mean nothing after this. */
  openAt(word: number): void {
    this.page.replaceChildren();
    this.lineHeight = Number.parseFloat(getComputedStyle(this.page).lineHeight);
    this.first = this.blockOf(word);
    this.placed = this.blocks.length > 0 ? [this.place(this.first, () => 0)] : [];
    this.tie();
  }

  /** Lays out what is missing between two heights, and drops what is far from them. */
  cover(top: number, bottom: number): void {
    const { placed, blocks } = this;
    const spare = bottom - top;
    const before = [this.first, placed.length];
    const gap = (index: number) =>
      this.lineHeight * (blocks[index - 1]?.kind === "heading" ? 0.1 : GAPS[(blocks[index] as Block).kind]);
    for (let last = placed.at(-1); last && last.bottom < bottom; last = placed.at(-1)) {
      const [index, edge] = [this.first + placed.length, last.bottom];
      if (index >= blocks.length) break;
      placed.push(this.place(index, () => edge + gap(index)));
    }
    while (placed[0] && placed[0].top > top && this.first > 0) {
      const edge = placed[0].top - gap(this.first);
      placed.unshift(this.place(--this.first, (height) => edge - height));
    }
    while (placed[1] && placed[1].top < top - spare) {
      placed.shift()?.element.remove();
      this.first++;
    }
    while ((placed.at(-2)?.bottom ?? top) > bottom + spare) placed.pop()?.element.remove();
    if (before[0] !== this.first || before[1] !== placed.length) this.tie();
  }

  heightOf(word: number): number {
    return along(this.knots, "word", word);
  }

  wordAt(y: number): number {
    return along(this.knots, "y", y);
  }

  /** The first word of the line that is so many from this word's. */
  lineStart(word: number, count: number): number {
    const index = lastWhere(this.lines, (line) => line.word <= word) + count;
    return this.lines[Math.min(this.lines.length - 1, Math.max(0, index))]?.word ?? 0;
  }

  wordsPerLine(): number | null {
    const [first, last] = [this.lines[0], this.lines.at(-1)];
    return first && last && first !== last ? (last.word - first.word) / (this.lines.length - 1) : null;
  }

  private blockOf(word: number): number {
    let index = lastWhere(this.blocks, (block) => block.start <= word);
    while (index > 0 && this.blocks[index]?.offsets.length === 0) index--;
    return Math.max(0, index);
  }

  private place(index: number, topFor: (height: number) => number): Placed {
    const block = this.blocks[index] as Block;
    const element = draw(block);
    // In the order of the text, for screen readers.
    if (index === this.first) this.page.prepend(element);
    else this.page.append(element);
    const box = element.getBoundingClientRect();
    const rows: Knot[] = [];
    const range = document.createRange();
    let [span, passed] = [element.firstChild, 0];
    block.offsets.forEach((offset, number) => {
      while (span && offset >= passed + (span.textContent ?? "").length) {
        passed += (span.textContent ?? "").length;
        span = span.nextSibling;
      }
      if (!span?.firstChild) return;
      range.setStart(span.firstChild, offset - passed);
      range.setEnd(span.firstChild, offset - passed + 1);
      const letter = [...range.getClientRects()].at(-1) ?? box;
      const middle = letter.top + letter.height / 2;
      const y = this.flipped ? box.bottom - middle : middle - box.top;
      const last = rows.at(-1);
      if (!last || y > last.y + this.lineHeight / 2) rows.push({ word: block.start + number, y });
    });
    const top = Math.round(topFor(box.height));
    element.style.top = `${top}px`;
    return { element, top, bottom: top + box.height, lines: rows.map(({ word, y }) => ({ word, y: y + top })) };
  }

  private tie(): void {
    this.lines = this.placed.flatMap((block) => block.lines);
    const last = this.blocks[this.first + this.placed.length - 1];
    const end = last ? last.start + last.offsets.length : 0;
    // A line is read as it passes from a little below the mark to a little above it.
    const lead = this.lineHeight * 0.2;
    this.knots = this.lines.flatMap(({ word, y }, index) => {
      const next = this.lines[index + 1];
      const start = { word, y: y - lead };
      const done = y - lead + this.lineHeight * 0.7;
      if (!next) return [start, { word: end, y: done }];
      // A heading or a long note must not carry the line before it out of sight while that is being read.
      return next.y - y > this.lineHeight * 1.8 ? [start, { word: next.word - 0.6, y: done }] : [start];
    });
  }
}
