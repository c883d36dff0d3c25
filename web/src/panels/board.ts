// Shows a game in progress: the piles, the legal moves, and the moves so far.

import { basisLine, button, find, make } from "../dom";
import type { Match, Shape } from "../protocol";
import { Slot, type Standing } from "../slot";
import { drawPiles } from "./piles";

/** More than these wait behind a button. */
const FIRST_CHOICES = 12;
const LAST_MOVES = 8;

interface Listener {
  propose: (move: string) => void;
  enter: (move: string) => void;
}

export class Board {
  private readonly piles = new Slot("#piles");
  private readonly choices = new Slot("#choices");
  private readonly verdict = new Slot("#verdict");
  private readonly history = new Slot("#history");
  private readonly splitting = find("#tap-splits", HTMLInputElement);

  /** How often picked stones were put back. */
  private unpickings = 0;

  constructor(private readonly listener: Listener) {}

  unpick(): void {
    if (this.piles.element.querySelector(".picked, .cut")) this.unpickings++;
  }

  clear(standing: Standing, failure?: [source: unknown, draw: () => Node]): void {
    if (failure) this.piles.show([failure[0]], () => [failure[1]()]);
    else this.piles.clear(standing);
    for (const slot of [this.choices, this.verdict, this.history]) slot.show([], () => []);
    find("#tapping", HTMLElement).hidden = true;
  }

  draw(match: Match, shape: Shape): void {
    const { propose, enter } = this.listener;
    const hadFocus = this.choices.element.contains(document.activeElement);
    find("#tapping", HTMLElement).hidden = !shape.splits || match.result !== null;
    this.piles.show([match, this.unpickings], () => [
      ...drawPiles(match.piles, () => shape.splits && this.splitting.checked, propose),
      ...remarks(match),
    ]);
    this.choices.show([match], () => choices(match, enter));
    this.verdict.show([match], () => (match.result ? [make("p", "verdict", match.result)] : []));
    this.history.show([match], () => history(match.moves));
    if (hadFocus && !this.choices.element.contains(document.activeElement)) {
      (this.choices.element.querySelector("button") ?? this.verdict.element).focus();
    }
  }
}

/** The piles are drawn, so the position is told only where there is more to it. */
function remarks({ piles, position, moves, basis }: Match): Node[] {
  const plain = [
    piles.map(({ name, size }) => `${name} = ${size}`).join(", "),
    `heaps ${piles.map(({ size }) => size).join(", ")}`,
  ];
  return [
    ...(plain.includes(position) ? [] : [make("p", "faint", position)]),
    make("p", "", moves.at(-1) ?? "It is your move."),
    ...(basis === "conjectured" ? [basisLine(basis)] : []),
  ];
}

/** A button that shows what was hidden, and hands on its focus. */
function unfolding(label: string, hidden: HTMLElement[]): HTMLElement[] {
  for (const element of hidden) element.hidden = true;
  const unfold: HTMLElement = button("chip more", label, () => {
    for (const element of hidden) element.hidden = false;
    hidden[0]?.focus();
    unfold.remove();
  });
  return hidden.length ? [unfold] : [];
}

function choices({ choices, hasAllChoices }: Match, enter: Listener["enter"]): Node[] {
  const chips = choices.map(([words, typed]) =>
    button("chip", words, () => {
      enter(typed);
    }),
  );
  const all = hasAllChoices ? chips : [...chips, make("span", "faint", "Other moves can be typed.")];
  return [...all, ...unfolding("More moves", chips.length > FIRST_CHOICES ? all.slice(FIRST_CHOICES) : [])];
}

function history(moves: string[]): Node[] {
  const items = moves.map((move, at) => Object.assign(make("li", "", move), { value: at + 1, tabIndex: -1 }));
  const log = Object.assign(make("ol", "", ...items), { id: "log", ariaLabel: "Moves so far" });
  return moves.length ? [...unfolding("Earlier moves", items.slice(0, -LAST_MOVES)), log] : [];
}
