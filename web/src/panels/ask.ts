// Questions and their answers.

import { basisLine, button, find, make, onSubmit, problemBox } from "../dom";
import { Engine } from "../engine";
import { exampleQuestions } from "../examples";
import type { Game, Problem, Reply } from "../protocol";
import { Status } from "../status";

/** A longer answer would take the page too long to lay out. */
const MOST_LETTERS = 20_000;

export class AskPanel {
  private readonly engine = new Engine(null, new Status("#ask"));
  private readonly input = find("#question", HTMLInputElement);
  private readonly output = find("#answer", HTMLElement);
  private game: Game | undefined;
  private examples: string[] = [];

  constructor(private readonly onChange: () => void) {
    onSubmit("#ask-form", () => this.ask());
    this.input.addEventListener("input", onChange);
  }

  get question(): string {
    return this.input.value;
  }

  set question(text: string) {
    this.input.value = text;
    this.examples = [];
  }

  /** An example gives way to the matching one for the new game. The user's own question stays. */
  show(game: Game | undefined): void {
    this.game = game;
    this.engine.cancel();
    if (!game) return;
    const place = this.question.trim() ? this.examples.indexOf(this.question) : 0;
    this.examples = exampleQuestions(game.shape);
    if (place >= 0) this.input.value = this.examples[place] ?? this.examples[0] ?? "";
    const chip = (example: string) =>
      button("chip code", example, () => {
        this.input.value = example;
        return this.ask();
      });
    find("#examples", HTMLElement).replaceChildren(...this.examples.map(chip));
    void this.ask();
  }

  private async ask(): Promise<void> {
    const { game, question } = this;
    this.onChange();
    if (!game) return;
    const outcome = await this.engine.run("ask", game.rules, { question });
    if (!outcome) return;
    this.output.replaceChildren(
      ...("value" in outcome ? answered(outcome.value) : [refused(outcome.problem, question)]),
    );
  }
}

function answered({ answer: { answer, basis, counterexample }, warnings }: Reply): Node[] {
  const shown = answer.length > MOST_LETTERS ? `${answer.slice(0, MOST_LETTERS)}…` : answer;
  const nodes: Node[] = [make("output", answer.length > 30 ? "long" : "", shown)];
  if (shown !== answer) {
    nodes.push(button("", "Copy the whole answer", () => navigator.clipboard.writeText(answer)));
  }
  if (counterexample) nodes.push(make("p", "", "It fails at ", make("code", "", counterexample), "."));
  return [...nodes, basisLine(basis), ...warnings.map((warning) => make("pre", "problem warning", warning))];
}

function refused(problem: Problem, question: string): Node {
  const box = problemBox(problem);
  if (problem.place) {
    const [from, to] = problem.place;
    box.prepend(
      make(
        "p",
        "code",
        question.slice(0, from),
        make("mark", "", question.slice(from, to) || " "),
        question.slice(to),
      ),
    );
  }
  return box;
}
