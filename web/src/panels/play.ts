// A game against the solver. The page keeps the moves, so that stopping the worker loses nothing.

import { button, find, make, onSubmit, problemBox, prose } from "../dom";
import { Engine } from "../engine";
import { samplePiles } from "../examples";
import type { Game, Match, Script } from "../protocol";
import { Status } from "../status";
import { drawPiles } from "./piles";

const SECONDS = 60;

export class PlayPanel {
  private readonly engine = new Engine(SECONDS, new Status("#play"));
  private readonly start = find("#start", HTMLInputElement);
  private readonly second = find("#second", HTMLInputElement);
  private readonly move = find("#move", HTMLInputElement);
  private readonly advice = find("#advice", HTMLElement);
  private readonly log = find("#log", HTMLElement);
  private game: Game | undefined;
  /** What is on show. */
  private script: Script | undefined;
  private sample = "";

  constructor() {
    onSubmit("#start-form", () => this.begin());
    onSubmit("#move-form", () => this.move.value.trim() && this.enter(this.move.value));
    this.second.addEventListener("change", () => void this.begin());
    for (const advice of ["hint", "why"] as const) {
      find(`#${advice}`, HTMLElement).addEventListener("click", () => void this.change({ advice }));
    }
    find("#undo", HTMLElement).addEventListener("click", () => {
      void this.change({ moves: this.script?.moves.slice(0, -1) ?? [] });
    });
  }

  show(game: Game | undefined): void {
    this.game = game;
    this.engine.cancel();
    if (!game) return;
    const sample = samplePiles(game.shape).join(", ");
    if (sample !== this.sample) this.start.value = this.sample = sample;
    if (game.shape.onePlayer) this.second.checked = false;
    find("#second-label", HTMLElement).hidden = game.shape.onePlayer;
    void this.begin();
  }

  playFrom(piles: number[]): void {
    this.start.value = piles.join(", ");
    find("#play", HTMLElement).scrollIntoView({ block: "nearest" });
    void this.begin();
  }

  private async begin(): Promise<void> {
    // Piles may be typed apart by spaces alone.
    const piles = this.start.value.trim().replace(/(?<=\d)\s+(?=\d)/g, ", ");
    this.script = undefined;
    await this.follow({ piles: `(${piles})`, second: this.second.checked, moves: [] });
  }

  private enter(move: string): Promise<void> {
    return this.change({ moves: [...(this.script?.moves ?? []), move] });
  }

  private async change(changes: Partial<Script>): Promise<void> {
    if (this.script) await this.follow({ ...this.script, ...changes });
  }

  private async follow(script: Script): Promise<void> {
    const { game } = this;
    const outcome = game && (await this.engine.run("play", game.rules, script));
    if (!outcome) return;
    if ("value" in outcome) {
      this.script = { piles: script.piles, second: script.second, moves: script.moves };
      this.draw(game, outcome.value, script.moves.length > 0);
    } else {
      this.advice.replaceChildren(problemBox(outcome.problem));
    }
    find("#match", HTMLElement).hidden = this.log.hidden = !this.script;
  }

  private draw({ shape }: Game, match: Match, hasMoved: boolean): void {
    const names = shape.piles?.length === match.piles.length ? shape.piles : [];
    const propose = (left: string[]) => {
      this.move.value = left.join() === match.piles.join() ? "" : `to ${left.join(", ")}`;
    };
    find("#piles", HTMLElement).replaceChildren(...drawPiles(match.piles, names, propose));
    // The piles are drawn, so the position is told only where there is more to it.
    const plain = [
      names.map((name, pile) => `${name} = ${String(match.piles[pile])}`).join(", "),
      `heaps ${match.piles.join(", ")}`,
    ];
    find("#position", HTMLElement).textContent = plain.includes(match.position) ? "" : match.position;

    const choices = find("#choices", HTMLElement);
    const hadFocus = choices.contains(document.activeElement);
    choices.replaceChildren(
      ...match.choices.map(([words, typed]) => button("chip", words, () => this.enter(typed))),
    );
    if (hadFocus) choices.querySelector("button")?.focus();
    this.move.value = "";
    find("#hint", HTMLButtonElement).disabled = match.result !== null;
    find("#why", HTMLButtonElement).disabled = find("#undo", HTMLButtonElement).disabled = !hasMoved;

    const told = [
      match.result && make("p", "verdict", match.result),
      match.advice && make("p", "note", ...prose(match.advice)),
    ];
    this.advice.replaceChildren(...told.filter((node) => node instanceof Node));
    this.log.replaceChildren(...match.moves.map((move) => make("li", "", move)));
    this.log.scrollTop = this.log.scrollHeight;
  }
}
