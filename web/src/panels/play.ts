// A game against the solver. The state has its moves, so that neither a stopped worker nor a reload loses any.

import { Derived } from "../derived";
import { basisLine, fill, find, make, on, onSubmit, problemBox, prose } from "../dom";
import { Engine, type Request } from "../engine";
import { samplePiles } from "../examples";
import type { Action, Match, Outcome, Problem } from "../protocol";
import { gameOf, Slot, type Standing } from "../slot";
import { meaningOf, type Game, type Settings } from "../state";
import { Status } from "../status";
import { store } from "../store";
import { Board } from "./board";
import { guardAgainstRepeats } from "./repeats";

const SECONDS = 60;
/** Each is a button, and can be typed. */
const WORDS: Record<string, Action> = { hint: "hint", why: { why: null }, undo: "undo" };

export class PlayPanel {
  private readonly engine = new Engine(SECONDS, new Status("#play"));
  private readonly match = new Derived(this.engine, "play");
  private readonly board = new Board({
    propose: (typedMove) => {
      this.type({ typedMove });
    },
    enter: (move) => {
      this.act({ enter: move });
    },
  });
  private readonly from = find("#start", HTMLInputElement);
  private readonly second = find("#second", HTMLInputElement);
  private readonly move = find("#move", HTMLTextAreaElement);
  private readonly advice = new Slot("#advice");
  private game: Game | undefined;
  private shown: Match | undefined;
  /** The reply to the user's last action, and the request for the game that it belongs to. */
  private reply: { about: string; outcome: Outcome<Match> } | undefined;
  private attempts = 0;

  constructor() {
    guardAgainstRepeats(find("#play", HTMLElement), find("#choices", HTMLElement));
    onSubmit("#start-form", () => {
      this.begin(this.from.value);
    });
    on("#second", "change", () => {
      this.type({ tickedSecond: this.second.checked });
      if (!hasMoved(this.shown)) this.begin(this.from.value);
    });
    on("#start", "input", () => {
      this.type({ typedFrom: this.from.value });
    });
    on("#move", "input", () => {
      this.board.unpick();
      this.type({ typedMove: this.move.value });
    });
    onSubmit("#move-form", () => {
      this.obey(this.move.value.trim());
    });
    for (const [word, action] of Object.entries(WORDS)) {
      on(`#${word}`, "click", () => {
        this.act(action);
      });
    }
  }

  draw(standing: Standing): (Problem | undefined)[] {
    const game = (this.game = gameOf(standing));
    const request = game && requestFor(game);
    const outcome = this.match.of(request);
    const [match, problem] = [(this.shown = outcome?.value), outcome?.problem];
    if (game && match) this.board.draw(match, game.shape);
    else this.board.clear(standing, problem && [problem, () => this.match.failure(problem)]);
    if (game) this.drawControls(game, match);
    find("#start-fields", HTMLFieldSetElement).disabled = !game;
    find("#move-fields", HTMLFieldSetElement).disabled = !match;
    const reply = this.reply && this.reply.about === JSON.stringify(request) ? this.reply.outcome : undefined;
    this.advice.show([reply], () => {
      if (reply?.problem) return [problemBox(reply.problem, store.state.rules)];
      if (!reply?.value.advice) return [];
      const { advice, basis } = reply.value;
      return [make("p", "note", ...prose(advice)), ...(basis === "conjectured" ? [basisLine(basis)] : [])];
    });
    return [problem, reply?.problem];
  }

  playFrom(piles: number[]): void {
    find("#play", HTMLElement).scrollIntoView({ block: "nearest" });
    this.begin(piles.join(", "));
  }

  private drawControls(game: Game, match: Match | undefined): void {
    const { shape, settings } = game;
    fill(this.from, settings.typedFrom ?? startOf(game));
    fill(this.move, settings.typedMove);
    this.second.checked = (settings.tickedSecond ?? settings.second) && !shape.onePlayer;
    find("#second-label", HTMLElement).hidden = shape.onePlayer;
    // Unlike `disabled`, this lets a button keep the focus.
    find("#hint", HTMLElement).ariaDisabled = String(match?.result !== null);
    for (const selector of ["#why", "#undo"])
      find(selector, HTMLElement).ariaDisabled = String(!hasMoved(match));
  }

  private type(changes: Partial<Settings>): void {
    if (this.game) store.set(this.game, changes, "typed");
  }

  /** A move, or one of the words that `pilewise play` knows. */
  private obey(line: string): void {
    const [word, judged] = [line.toLowerCase(), /^why\s+(.*)/is.exec(line)?.[1]];
    const action = judged ? { why: judged } : Object.entries(WORDS).find(([known]) => known === word)?.[1];
    if (action) this.act(action, "typed");
    else if (["help", "?", "moves"].includes(word)) {
      find("#move-help", HTMLDetailsElement).open = true;
      this.type({ typedMove: "" });
    } else if (line) this.act({ enter: line });
  }

  private act(action: Action, how?: "typed"): void {
    const { game, shown } = this;
    if (!game || !shown || this.attempts > 0) return;
    const request = requestFor(game);
    void this.attempt(
      game,
      { ...request, task: { ...request.task, record: shown.record, action } },
      {},
      how === "typed",
    );
  }

  private begin(from: string): void {
    if (!this.game) return;
    const changes = { from: from.trim(), second: this.second.checked, match: null };
    void this.attempt(
      this.game,
      requestFor({ ...this.game, settings: { ...this.game.settings, ...changes } }),
      changes,
    );
  }

  /** The state changes only if the solver accepts the request, so a typo costs nothing. */
  private async attempt(
    game: Game,
    request: Request<"play">,
    changes: Partial<Settings>,
    isTyped = false,
  ): Promise<void> {
    const [about, wasPending] = [JSON.stringify(requestFor(game)), !this.shown];
    this.attempts++;
    const outcome = await this.engine.run("play", request);
    this.attempts--;
    store.redraw();
    if (!outcome || !this.game || about !== JSON.stringify(requestFor(this.game))) return;
    this.reply = { about, outcome };
    if (outcome.problem) {
      if (wasPending) this.match.retry();
      return;
    }
    // What was typed while the solver worked stays.
    const [before, now] = [game.settings, this.game.settings];
    const spent = now.typedMove === before.typedMove ? { typedMove: "" } : {};
    // Advice leaves the game, and the stones that are picked, as they are.
    if (request.task.action && outcome.value.record.length === request.task.record.length) {
      if (isTyped) store.set(game, spent);
      return;
    }
    const settings = {
      ...now,
      ...changes,
      ...spent,
      match: { meaning: meaningOf(game.setup), record: outcome.value.record },
    };
    if (!request.task.action && now.typedFrom === before.typedFrom) settings.typedFrom = null;
    const next = requestFor({ ...game, settings });
    this.reply.about = JSON.stringify(next);
    this.match.assume(next, outcome);
    store.set(game, settings);
  }
}

function hasMoved(match: Match | undefined): boolean {
  return match?.moves.some((move) => move.startsWith("You")) ?? false;
}

function startOf({ shape, settings }: Game): string {
  return settings.from || samplePiles(shape).join(", ");
}

function requestFor(game: Game): Request<"play"> {
  const { setup, shape, settings } = game;
  // Piles may be typed apart by spaces alone.
  const piles = `(${startOf(game).replace(/(?<=\d)\s+(?=\d)/g, ", ")})`;
  const record = settings.match?.meaning === meaningOf(setup) ? settings.match.record : [];
  return { setup, task: { piles, second: settings.second && !shape.onePlayer, record } };
}
