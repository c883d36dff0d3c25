// What the solver makes of the state. An outcome is given out only for the request that it answers.

import { button, problemBox } from "./dom";
import type { Engine, Request } from "./engine";
import type { Outcome, Problem, Tasks } from "./protocol";
import { store } from "./store";

export class Derived<Name extends keyof Tasks> {
  private key: string | undefined;
  private outcome: Outcome<Tasks[Name][1]> | undefined;
  private work: AbortController | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly name: Name,
  ) {}

  /** Undefined until the outcome is there. The page is then drawn again. */
  of(request: Request<Name> | undefined, pause = 0): Outcome<Tasks[Name][1]> | undefined {
    if (JSON.stringify(request) !== this.key) {
      this.assume(request, undefined);
      if (request) void this.workOut(request, pause);
    }
    return this.outcome;
  }

  /** Takes an outcome that is known already. */
  assume(request: Request<Name> | undefined, outcome: Outcome<Tasks[Name][1]> | undefined): void {
    this.work?.abort();
    [this.key, this.outcome] = [JSON.stringify(request), outcome];
  }

  retry(): void {
    this.assume(undefined, undefined);
    store.redraw();
  }

  failure(problem: Problem): HTMLElement {
    const box = problemBox(problem, store.state.rules);
    const again = () => {
      box.closest("section")?.querySelector("h2")?.focus();
      this.retry();
    };
    if (problem.isStopped) box.append(button("", "Try again", again));
    return box;
  }

  private async workOut(request: Request<Name>, pause: number): Promise<void> {
    const { signal } = (this.work = new AbortController());
    if (pause) await new Promise((go) => setTimeout(go, pause));
    const outcome = signal.aborted ? null : await this.engine.run(this.name, request, signal);
    if (!outcome || signal.aborted) return;
    this.outcome = outcome;
    store.redraw();
  }
}
