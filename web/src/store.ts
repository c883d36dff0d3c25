// Holds the state, and keeps it in the browser's history, so that it outlasts a reload and comes back with Back.

import { OPENING } from "./examples";
import { fragmentOf, stateOf } from "./link";
import { freshState, layoutOf, settingsFor, type Game, type Settings, type State } from "./state";

/** Browsers refuse to change the history much more often. */
const SAVING_PAUSE_MS = 350;
const TYPING_PAUSE_MS = 250;
/** An entry of the history with another version is left unread, and its link is opened. */
const VERSION = 1;

interface Entry {
  version: number;
  id: number;
  fragment: string;
  state: State;
}

function fromHistory(): { id: number; state: State } {
  const entry = history.state as Entry | null;
  if (entry?.version === VERSION && entry.fragment === location.hash) return entry;
  return { id: Math.random(), state: location.hash ? stateOf(location.hash) : freshState(OPENING) };
}

class Store {
  state: State;
  private id: number;
  /** The entries that Back or Forward has left. It is then too late to save what was last typed in them. */
  private readonly left = new Map<number, State>();
  /** How long to wait before solving, in case more is typed. */
  pause = 0;
  private draw: (() => void) | undefined;
  private isDrawDue = false;
  private saving: number | undefined;
  private saved: State | undefined;

  constructor() {
    ({ id: this.id, state: this.state } = fromHistory());
  }

  start(draw: () => void): void {
    this.draw = draw;
    addEventListener("popstate", () => {
      const { id, state } = fromHistory();
      this.left.set(this.id, this.state);
      [this.id, this.state, this.saved] = [id, this.left.get(id) ?? state, state];
      this.save();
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
    // A damaged link stays in the history as it came.
    if (next.doubt === "damaged" && fragmentOf(next) !== fragmentOf(this.state))
      this.open({ ...next, doubt: null });
    else this.state = next;
    this.pause = how === "typed" ? TYPING_PAUSE_MS : 0;
    if (how !== "typed") this.save();
    this.saving ??= window.setTimeout(() => {
      this.saving = undefined;
      this.save();
    }, SAVING_PAUSE_MS);
    this.redraw();
  }

  set({ shape }: Game, changes: Partial<Settings>, how?: "typed"): void {
    const changed = { ...settingsFor(this.state, shape), ...changes };
    this.change({ settings: { ...this.state.settings, [layoutOf(shape)]: changed } }, how);
  }

  /** Back returns to what was there before. */
  open(state: State): void {
    this.save();
    this.left.delete(this.id);
    [this.id, this.state, this.pause] = [Math.random(), state, 0];
    this.save("pushState");
    this.redraw();
  }

  /** The address that shares the present state. */
  link(): string {
    return new URL(this.state.doubt === "damaged" ? location.hash : fragmentOf(this.state), location.href)
      .href;
  }

  private save(method: "replaceState" | "pushState" = "replaceState"): void {
    const [state, link] = [this.state, this.link()];
    if (state === this.saved) return;
    try {
      history[method](
        { version: VERSION, id: this.id, fragment: new URL(link).hash, state } satisfies Entry,
        "",
        link,
      );
      this.saved = state;
    } catch {
      // The browser's limit on changes was reached. The next change saves all.
    }
  }
}

export const store = new Store();
