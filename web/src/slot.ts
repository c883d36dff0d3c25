// A part of the page that is made anew whenever what it shows has changed.

import { find, make } from "./dom";
import type { Game } from "./state";

/** The game, or why there is none. */
export type Standing = Game | "checking" | "mistake" | "empty";

const EXCUSES = {
  checking: "",
  mistake: "Nothing to show until the mistake in the rules is mended.",
  empty: "Type some rules, or pick a game.",
};

export function gameOf(standing: Standing): Game | undefined {
  return typeof standing === "string" ? undefined : standing;
}

export class Slot {
  readonly element: HTMLElement;
  private sources: unknown[] | undefined;

  constructor(selector: string) {
    this.element = find(selector, HTMLElement);
  }

  /** `sources` is all that `draw` depends on. */
  show(sources: unknown[], draw: () => (Node | string)[]): void {
    const old = this.sources;
    if (sources.length === old?.length && sources.every((source, at) => source === old[at])) return;
    this.sources = sources;
    this.element.replaceChildren(...draw());
    this.element.style.minHeight = "";
  }

  /** Shows nothing of an earlier state. While an outcome is on its way, it keeps its height, so that the page is still. */
  clear(standing: Standing): void {
    const excuse = typeof standing === "string" ? EXCUSES[standing] : "";
    if (this.sources?.length === 1 && this.sources[0] === excuse) return;
    const height = this.element.offsetHeight;
    this.show([excuse], () => (excuse ? [make("p", "faint", excuse)] : []));
    if (!excuse) this.element.style.minHeight = `${String(height)}px`;
  }
}
