// A cursor on the picture, which tells who wins at a position and how.

import { Derived } from "../derived";
import { find, make, on } from "../dom";
import type { Engine } from "../engine";
import type { Picture, Problem } from "../protocol";
import { Slot } from "../slot";
import type { Game } from "../state";
import { store } from "../store";

const NO_BREAK = "\u00a0";
const STEPS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

type Point = [number, number];

/** What is on show. `rest` has the piles that are not drawn. */
interface View {
  game: Game;
  picture: Picture;
  rest: number[];
}

export class Inspector {
  private readonly solution: Derived<"solve">;
  private readonly canvas = find("#canvas", HTMLElement);
  private readonly cursor = find("#cursor", HTMLElement);
  private readonly told = new Slot("#inspected");
  private view: View | undefined;
  /** It belongs to the picture on show. */
  private at: Point | undefined;
  /** A position that was clicked stays while the pointer moves on. */
  private isPinned = false;

  constructor(engine: Engine, play: (piles: number[]) => void) {
    this.solution = new Derived(engine, "solve");
    this.canvas.addEventListener("pointermove", (event) => {
      if (!this.isPinned && event.pointerType === "mouse") this.point(event);
    });
    this.canvas.addEventListener("pointerenter", () => (this.isPinned = false));
    this.canvas.addEventListener("click", (event) => {
      this.isPinned = true;
      this.point(event);
    });
    this.canvas.addEventListener("keydown", (event) => {
      const step = STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      this.moveTo(this.at ? [this.at[0] + step[0], this.at[1] + step[1]] : [0, 0]);
    });
    on("#play-here", "click", () => {
      const piles = this.piles();
      if (piles) play(piles);
    });
  }

  /** It keeps its place on the page while a picture `isComing`. */
  draw(view: View | undefined, isComing: boolean): Problem | undefined {
    if (view?.picture !== this.view?.picture) this.at = undefined;
    this.view = view;
    const piles = this.piles();
    const outcome = this.solution.of(
      view && piles && { setup: view.game.setup, task: { piles: `(${piles.join(", ")})` } },
    );
    if (!isComing) find("#inspector", HTMLElement).hidden = !view;
    this.cursor.hidden = find("#play-here", HTMLElement).hidden = !piles;
    if (this.at) this.placeCursor(frame(), this.at);
    this.told.show([view?.picture, piles?.join(), outcome], () => {
      if (!view) return [];
      if (!piles) return [make("p", "faint", "Hover over a position, or tap it, to see how it is played.")];
      const names = view.game.shape.piles;
      const title = names ? names.map((name, pile) => `${name} = ${String(piles[pile])}`) : piles;
      const lines = outcome?.problem
        ? [this.solution.failure(outcome.problem)]
        : solution(outcome?.value ?? "");
      return [make("h3", "code", title.join(", ")), ...lines];
    });
    return outcome?.problem;
  }

  private piles(): number[] | undefined {
    if (!this.view || !this.at) return undefined;
    return this.view.game.shape.piles?.length === 1 ? [this.at[0]] : [...this.at, ...this.view.rest];
  }

  private point({ clientX, clientY }: MouseEvent): void {
    if (!this.view) return;
    const [box, [across, up]] = [frame().getBoundingClientRect(), spans(frame())];
    const [x, y] = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
    if (Math.min(x, y) >= 0 && Math.max(x, y) < 1) this.moveTo([Math.floor(x * across), Math.floor(y * up)]);
  }

  private moveTo([x, y]: Point): void {
    if (!this.view) return;
    const last = this.view.picture.to;
    this.at = [Math.max(0, Math.min(x, last)), Math.max(0, Math.min(y, last, spans(frame())[1] - 1))];
    store.redraw();
  }

  private placeCursor(frame: SVGRectElement, [x, y]: Point): void {
    const [box, origin, [across, up]] = [
      frame.getBoundingClientRect(),
      this.canvas.getBoundingClientRect(),
      spans(frame),
    ];
    const [width, height] = [box.width / across, box.height / up];
    const lengths = {
      left: box.left - origin.left + x * width,
      top: box.bottom - origin.top - (y + 1) * height,
      width,
      height,
    };
    for (const [name, length] of Object.entries(lengths))
      this.cursor.style.setProperty(name, `${String(length)}px`);
  }
}

function frame(): SVGRectElement {
  return find("#drawing .frame", SVGRectElement);
}

/** How many positions the frame spans in each direction. */
function spans({ dataset }: SVGRectElement): Point {
  return [Number(dataset.across), Number(dataset.up) || 1];
}

/** The moves are the indented lines, and the last line is the basis. */
function solution(text: string): Node[] {
  const lines = text.split("\n");
  const kind = (line: string, index: number) =>
    line.startsWith(" ") ? "step" : index === lines.length - 1 ? "faint" : "";
  return lines.map((line, index) =>
    make("p", kind(line, index), line.trim().replace(/(?<=\d,) (?=\d)/g, NO_BREAK)),
  );
}
