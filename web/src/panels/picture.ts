// The solver's picture, with a cursor that tells who wins at a position.

import { debounced, find, make, onSubmit, problemBox } from "../dom";
import { Engine } from "../engine";
import type { Game, Shape } from "../protocol";
import { Status } from "../status";

const SECONDS = 30;
const GRID_WIDTH = 400;
const NO_BREAK = "\u00a0";
const STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

export class PicturePanel {
  private readonly engine = new Engine(SECONDS, new Status("#picture"));
  private readonly scene = find("#scene", HTMLElement);
  private readonly canvas = find("#canvas", HTMLElement);
  private readonly drawing = find("#drawing", HTMLElement);
  private readonly cursor = find("#cursor", HTMLElement);
  private readonly inspected = find("#inspected", HTMLElement);
  private readonly playHere = find("#play-here", HTMLElement);
  private readonly to = find("#to", HTMLInputElement);
  private readonly quantity = find("#quantity", HTMLSelectElement);
  private game: Game | undefined;
  private isGrid: boolean | undefined;
  /** What is on show, unless another picture is on its way. */
  private drawn: { frame: SVGRectElement; to: number } | undefined;
  private width = 0;
  private at: [number, number] | undefined;
  /** A position that was clicked stays while the pointer moves on. */
  private isPinned = false;

  constructor(play: (piles: number[]) => void) {
    onSubmit("#view-form", () => this.draw());
    find("#view-form", HTMLFormElement).addEventListener("change", () => void this.draw());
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
      void this.inspect(this.at ? [this.at[0] + step[0], this.at[1] + step[1]] : [0, 0]);
    });
    this.playHere.addEventListener("click", () => {
      play(this.piles());
    });
    const fit = debounced(200, () => this.width !== this.wantedWidth() && this.draw());
    new ResizeObserver(fit).observe(this.scene);
  }

  show(game: Game | undefined): void {
    [this.game, this.drawn] = [game, undefined];
    this.engine.cancel();
    if (!game) return;
    const isGrid = pileCount(game.shape) > 1;
    if (isGrid !== this.isGrid) {
      this.to.value = isGrid ? "24" : "40";
      this.quantity.value = isGrid ? "outcome" : "grundy";
    }
    this.isGrid = isGrid;
    this.scene.classList.toggle("grid", isGrid);
    find("#quantity-label", HTMLElement).hidden = !game.shape.grundy;
    void this.draw();
  }

  private wantedWidth(): number {
    return Math.max(300, Math.min(this.scene.clientWidth, this.isGrid ? GRID_WIDTH : 1200));
  }

  private async draw(): Promise<void> {
    if (!this.game || !this.to.reportValidity()) return;
    const { rules, shape } = this.game;
    // Left unnamed, the quantity falls back to outcomes where play can repeat.
    const isUsual = !shape.grundy || (!this.isGrid && this.quantity.value === "grundy");
    const view = {
      to: this.to.valueAsNumber,
      of: isUsual ? "" : this.quantity.value,
      width: this.wantedWidth(),
    };
    [this.width, this.drawn] = [view.width, undefined];
    const outcome = await this.engine.run("plot", rules, view);
    if (!outcome) return;
    this.at = undefined;
    this.cursor.hidden = this.playHere.hidden = true;
    if ("problem" in outcome) {
      this.drawing.replaceChildren(problemBox(outcome.problem));
      this.inspected.replaceChildren();
      return;
    }
    const svg = new DOMParser().parseFromString(outcome.value, "image/svg+xml").documentElement;
    // A title would show as a tooltip over every position.
    svg.ariaLabel = svg.querySelector("title")?.textContent ?? null;
    svg.querySelector("title")?.remove();
    this.drawing.replaceChildren(svg);
    this.drawn = { frame: find("#drawing .frame", SVGRectElement), to: view.to };
    this.inspected.replaceChildren(
      make("p", "faint", "Hover over a position, or tap it, to see how it is played."),
    );
  }

  private point({ clientX, clientY }: MouseEvent): void {
    if (!this.drawn) return;
    const [box, [across, up]] = [this.drawn.frame.getBoundingClientRect(), spans(this.drawn.frame)];
    const [x, y] = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
    if (Math.min(x, y) >= 0 && Math.max(x, y) < 1)
      void this.inspect([Math.floor(x * across), Math.floor(y * up)]);
  }

  private async inspect(wanted: [number, number]): Promise<void> {
    if (!this.drawn || !this.game) return;
    const { frame, to } = this.drawn;
    const inView = (size: number) => Math.max(0, Math.min(to, size));
    const at: [number, number] = [inView(wanted[0]), this.isGrid ? inView(wanted[1]) : 0];
    if (at.join() === this.at?.join()) return;
    this.at = at;
    this.placeCursor(frame, at);
    const piles = this.piles();
    const outcome = await this.engine.run("solve", this.game.rules, { piles: `(${piles.join(", ")})` });
    if (!outcome) return;
    const names = this.game.shape.piles;
    const title = names ? names.map((name, pile) => `${name} = ${String(piles[pile])}`) : piles;
    const told = "value" in outcome ? solution(outcome.value) : [problemBox(outcome.problem)];
    this.inspected.replaceChildren(make("h3", "code", title.join(", ")), ...told);
    this.playHere.hidden = false;
  }

  private placeCursor(frame: SVGRectElement, [x, y]: [number, number]): void {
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
    this.cursor.hidden = false;
  }

  /** Those that are not drawn are 0. */
  private piles(): number[] {
    return Array.from(
      { length: this.game ? pileCount(this.game.shape) : 0 },
      (_, pile) => this.at?.[pile] ?? 0,
    );
  }
}

function pileCount(shape: Shape): number {
  return shape.piles?.length ?? 2;
}

/** How many positions the frame spans in each direction. */
function spans({ dataset }: SVGRectElement): [number, number] {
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
