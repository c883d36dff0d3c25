// Questions and their answers.

import { Derived } from "../derived";
import { basisLine, button, fill, find, make, on, onSubmit, problemBox, quotation } from "../dom";
import { Engine } from "../engine";
import { candidateQuestions } from "../examples";
import type { Problem, Reply } from "../protocol";
import { gameOf, Slot, type Standing } from "../slot";
import type { Game } from "../state";
import { Status } from "../status";
import { store } from "../store";
import { copy } from "../takeaway";

/** A longer answer would take the page too long to lay out. */
const MOST_LETTERS = 20_000;
/** A question is suggested if it is answered within this time. */
const TRIAL_SECONDS = 1;

export class AskPanel {
  private readonly input = find("#question", HTMLTextAreaElement);
  private readonly reply = new Derived(new Engine(null, new Status("#ask", "#question")), "ask");
  private readonly tester = new Engine(TRIAL_SECONDS);
  private readonly trials: Derived<"ask">[] = [];
  private readonly output = new Slot("#answer");
  private readonly chips = new Slot("#examples");

  constructor() {
    onSubmit("#ask-form", () => {
      this.ask(this.input.value.trim() ? this.input.value : null);
    });
    on("#question", "input", () => {
      store.change({ question: this.input.value }, "typed");
    });
  }

  draw(standing: Standing): (Problem | undefined)[] {
    const [game, { question, asked }] = [gameOf(standing), store.state];
    const suggested = this.suggestions(game);
    const shown = question ?? suggested[0] ?? "";
    fill(this.input, shown);
    const isAsked = question === asked;
    const outcome = this.reply.of(
      game && isAsked && shown ? { setup: game.setup, task: { question: shown } } : undefined,
    );
    if (outcome) {
      this.output.show([outcome], () =>
        outcome.problem ? [refused(outcome.problem, shown)] : answered(outcome.value),
      );
    } else if (game && !isAsked) {
      this.output.show([isAsked], () => [make("p", "faint", "Press Enter, or Ask, for the answer.")]);
    } else this.output.clear(standing);
    return [outcome?.problem];
  }

  private ask(question: string | null): void {
    store.change({ question, asked: question });
    this.reply.retry();
  }

  /** Tries the candidates one after another, and offers each that is answered. */
  private suggestions(game: Game | undefined): string[] {
    const candidates = game ? candidateQuestions(game.shape) : [];
    while (this.trials.length < candidates.length) this.trials.push(new Derived(this.tester, "ask"));
    const found: string[] = [];
    let isTrying = false;
    for (const [at, trial] of this.trials.entries()) {
      const question = candidates[at];
      const outcome = trial.of(
        game && question && !isTrying ? { setup: game.setup, task: { question } } : undefined,
      );
      if (question && outcome?.value) found.push(question);
      isTrying ||= question !== undefined && !outcome;
    }
    const { element } = this.chips;
    const chip = (question: string) =>
      button("chip code", question, () => {
        this.ask(question);
      });
    // Those that are there already stay, as one may have the focus.
    this.chips.show([JSON.stringify(game?.setup)], () => []);
    element.append(...found.slice(element.childElementCount).map(chip));
    element.ariaBusy = String(isTrying || !game);
    return found;
  }
}

function answered({ answer: { answer, basis, counterexample }, warnings }: Reply): Node[] {
  const shown = answer.length > MOST_LETTERS ? `${answer.slice(0, MOST_LETTERS)}…` : answer;
  const nodes: Node[] = [make("output", answer.length > 30 ? "long" : "", shown)];
  if (shown !== answer) {
    const whole: HTMLElement = button("", "Copy the whole answer", () =>
      copy(answer, whole, "Not allowed here"),
    );
    nodes.push(whole);
  }
  if (counterexample) nodes.push(make("p", "", "It fails at ", make("code", "", counterexample), "."));
  return [...nodes, basisLine(basis), ...warnings.map((warning) => make("pre", "problem warning", warning))];
}

function refused(problem: Problem, question: string): Node {
  const box = problemBox(problem, store.state.rules);
  if (problem.inQuestion) box.prepend(quotation(question, problem.inQuestion));
  return box;
}
