// The solver's picture, and its controls.

import { Derived } from "../derived";
import { fill, find, make, on, onSubmit, problemBox } from "../dom";
import { Engine } from "../engine";
import type { Picture, Problem, Shape, Sight } from "../protocol";
import { gameOf, Slot, type Standing } from "../slot";
import type { Game } from "../state";
import { Status } from "../status";
import { store } from "../store";
import { asPng, copy, download } from "../takeaway";
import { Inspector } from "./inspector";

const SECONDS = 30;
const MOST_TO = 100_000_000;
const USUAL_TO = { grid: 24, line: 40 };
const WIDTHS = { least: 300, most: 1200 };
const RESIZING_PAUSE_MS = 200;

export class PicturePanel {
  private readonly engine = new Engine(SECONDS, new Status("#picture"));
  private readonly picture = new Derived(this.engine, "plot");
  private readonly inspector: Inspector;
  private readonly drawing = new Slot("#drawing");
  private readonly slice = new Slot("#slice");
  private readonly to = find("#to", HTMLInputElement);
  private readonly quantity = find("#quantity", HTMLSelectElement);
  private game: Game | undefined;
  private shown: Picture | undefined;
  private width = wantedWidth();

  constructor(play: (piles: number[]) => void) {
    this.inspector = new Inspector(this.engine, play);
    onSubmit("#view-form", () => undefined);
    on("#to", "input", () => {
      if (this.game) store.set(this.game, { to: this.to.value }, "typed");
    });
    on("#quantity", "change", () => {
      if (this.game) store.set(this.game, { of: this.quantity.value });
    });
    on("#slice", "input", () => {
      if (this.game) store.set(this.game, { rest: this.sliceFields().map(({ value }) => value) }, "typed");
    });
    const offer = (selector: string, handOver: (svg: string, button: HTMLElement) => unknown) => {
      on(selector, "click", () => {
        if (this.shown) handOver(this.shown.svg, find(selector, HTMLElement));
      });
    };
    offer("#copy-picture", (svg, button) => copy(asPng(svg), button, "Use PNG"));
    offer("#save-svg", (svg) => {
      download("picture.svg", svg);
    });
    offer("#save-png", async (svg) => {
      download("picture.png", await asPng(svg));
    });
    let resizing: number | undefined;
    new ResizeObserver(() => {
      clearTimeout(resizing);
      resizing = window.setTimeout(() => {
        this.width = wantedWidth();
        store.redraw();
      }, RESIZING_PAUSE_MS);
    }).observe(find("#scene", HTMLElement));
  }

  draw(standing: Standing): (Problem | undefined)[] {
    const game = (this.game = gameOf(standing));
    const sight = game && sightOf(game, this.width);
    const request = game && typeof sight === "object" ? { setup: game.setup, task: sight } : undefined;
    const outcome = this.picture.of(request, store.pause);
    this.shown = outcome?.value;
    if (game) this.drawControls(game);
    if (typeof sight === "string")
      this.drawing.show([sight], () => [problemBox({ message: sight, notes: [] })]);
    else if (!outcome) this.drawing.clear(standing);
    else {
      this.drawing.show([outcome], () => [
        outcome.problem ? this.picture.failure(outcome.problem) : parsed(outcome.value.svg),
      ]);
    }
    find("#view", HTMLFieldSetElement).disabled = !game;
    find("#picture-exports", HTMLFieldSetElement).disabled = !this.shown;
    const view = game && request && this.shown && { game, picture: this.shown, rest: request.task.rest };
    return [outcome?.problem, this.inspector.draw(view, standing === "checking" || (!!request && !outcome))];
  }

  private drawControls(game: Game): void {
    const { shape, settings } = game;
    // The usual range is known only once it is drawn, and must not overwrite what is being typed.
    if (settings.to !== null) fill(this.to, settings.to);
    else if (this.shown ?? document.activeElement !== this.to)
      fill(this.to, String(this.shown?.to ?? usualTo(shape)));
    fill(this.quantity, settings.of || (this.shown?.of ?? this.quantity.value));
    find("#quantity-label", HTMLElement).hidden = !shape.grundy;
    const names = fixedPiles(shape);
    this.slice.show([names.join()], () =>
      names.map((name) => {
        const field = Object.assign(make("input", "shorter"), { type: "number", min: "0" });
        field.placeholder = shape.piles ? "" : "none";
        return make("label", "", `${name} =`, field);
      }),
    );
    this.sliceFields().forEach((field, at) => {
      fill(field, fixedSize(game, at));
    });
  }

  private sliceFields(): HTMLInputElement[] {
    return [...this.slice.element.querySelectorAll("input")];
  }
}

function wantedWidth(): number {
  return Math.max(WIDTHS.least, Math.min(find("#scene", HTMLElement).clientWidth, WIDTHS.most));
}

function usualTo({ piles }: Shape): number {
  return piles?.length === 1 ? USUAL_TO.line : USUAL_TO.grid;
}

/** The piles after the two that are drawn. A row may be given a third. */
function fixedPiles({ piles }: Shape): string[] {
  return piles?.slice(2) ?? ["third pile"];
}

/** What the field of such a pile holds. */
function fixedSize({ shape, settings }: Game, at: number): string {
  return settings.rest[at] ?? (shape.piles ? "0" : "");
}

/** What to draw, or else what is wrong with the controls. */
function sightOf(game: Game, width: number): Sight | string {
  const { shape, settings } = game;
  const read = (text: string) => (text.trim() ? Number(text) : NaN);
  const isSize = (size: number) => Number.isInteger(size) && size >= 0 && size <= MOST_TO;
  const to = settings.to === null ? usualTo(shape) : read(settings.to);
  const texts = fixedPiles(shape).map((_, at) => fixedSize(game, at));
  const rest = texts.filter((text) => shape.piles ?? text).map(read);
  const range = `a whole number from 0 to ${MOST_TO.toLocaleString("en")}`;
  if (!isSize(to)) return `“Up to” must be ${range}`;
  if (!rest.every(isSize)) return `each pile that is not drawn must be ${range}`;
  return { to, grows: settings.to === null, of: shape.grundy ? settings.of : "", rest, width };
}

function parsed(text: string): Node {
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  // A title would show as a tooltip over every position.
  svg.ariaLabel = svg.querySelector("title")?.textContent ?? null;
  svg.querySelector("title")?.remove();
  return svg;
}
