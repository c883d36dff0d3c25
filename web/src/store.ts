// Holds the state, and keeps it in the browser's history, so that it outlasts a reload and comes back with Back.

import { OPENING } from "./examples";
import { fragmentOf, stateOf } from "./link";
import { freshState, type Game, type Settings, type State } from "./state";

/** Browsers refuse to change the history much more often. */
const SAVING_PAUSE_MS = 350;
const TYPING_PAUSE_MS = 250;
/** An entry of the history with another version is left unread, and its link is opened. */
const VERSION = 1;

interface Entry {
  version: number;
  fragment: string;
  state: State;
}

function fromHistory(): State {
  const entry = history.state as Entry | null;
  if (entry?.version === VERSION && entry.fragment === location.hash) return entry.state;
  return location.hash ? stateOf(location.hash) : freshState(OPENING);
}

class Store {
  state = fromHistory();
  /** How long to wait before solving, in case more is typed. */
  pause = 0;
  private draw: (() => void) | undefined;
  private isDrawDue = false;
  private saving: number | undefined;
  private saved: State | undefined;

  start(draw: () => void): void {
    this.draw = draw;
    addEventListener("popstate", () => {
      this.saved = this.state = fromHistory();
      this.redraw();
    });
    addEventListener("beforeunload", () => {
      this.save();
    });
    this.redraw();
  }

  redraw(): void {
    if (this.isDrawDue) return;
    this.isDrawDue = true;
    queueMicrotask(() => {
      this.isDrawDue = false;
      this.draw?.();
    });
  }

  change(changes: Partial<State>, how?: "typed"): void {
    const next = { ...this.state, ...changes };
    // A doubtful link stays in the history as it came.
    if (next.doubt && fragmentOf(next) !== fragmentOf(this.state)) this.open({ ...next, doubt: null });
    else this.state = next;
    this.pause = how === "typed" ? TYPING_PAUSE_MS : 0;
    if (how !== "typed") this.save();
    this.saving ??= window.setTimeout(() => {
      this.saving = undefined;
      this.save();
    }, SAVING_PAUSE_MS);
    this.redraw();
  }

  set({ settings }: Game, changes: Partial<Settings>, how?: "typed"): void {
    const present = this.state.settings.layout === settings.layout ? this.state.settings : settings;
    this.change({ settings: { ...present, ...changes } }, how);
  }

  /** Back returns to what was there before. */
  open(state: State): void {
    this.save();
    [this.state, this.pause] = [state, 0];
    this.save("pushState");
    this.redraw();
  }

  /** The address that shares the present state. */
  link(): string {
    return new URL(this.state.doubt ? location.hash : fragmentOf(this.state), location.href).href;
  }

  private save(method: "replaceState" | "pushState" = "replaceState"): void {
    const [state, link] = [this.state, this.link()];
    if (state === this.saved) return;
    try {
      history[method]({ version: VERSION, fragment: new URL(link).hash, state } satisfies Entry, "", link);
      this.saved = state;
    } catch {
      // The browser's limit on changes was reached. The next change saves all.
    }
  }
}

export const store = new Store();
