// The one state of the page. Every panel is derived from it.

import type { Setup, Shape } from "./protocol";

/** What a link shares. */
export interface Shared extends Setup {
  /** Null for the first of the suggested ones. */
  question: string | null;
}

/** What makes sense only for one arrangement of piles. An empty text or a null stands for the usual. */
export interface Settings {
  layout: string;
  heaps: string;
  to: string | null;
  of: string;
  rest: string[];
  from: string;
  second: boolean;
  /** The game in progress. It counts only while the rules mean what they did. */
  match: { meaning: string; record: string[] } | null;
  typedFrom: string | null;
  typedMove: string;
}

export interface State extends Shared {
  /** What the question was when Ask was last pressed. */
  asked: string | null;
  settings: Settings;
  /** What is in doubt about the link that this came from, until the user changes what it shares. */
  doubt: "damaged" | "unchecked" | null;
  /** The user's own game, while one from the menu is open. */
  own: State | null;
}

/** Rules with no error. */
export interface Game {
  setup: Setup;
  shape: Shape;
  settings: Settings;
}

export const USUAL: Settings = {
  layout: "",
  heaps: "",
  to: null,
  of: "",
  rest: [],
  from: "",
  second: false,
  match: null,
  typedFrom: null,
  typedMove: "",
};

export function freshState(shared: Partial<Shared>): State {
  const whole: Shared = { rules: "", question: null, params: [], starter: "first", guess: false, ...shared };
  return { ...whole, asked: whole.question, settings: USUAL, doubt: null, own: null };
}

export function setupOf({ rules, params, starter, guess }: State): Setup {
  return { rules, params, starter, guess };
}

export function layoutOf({ piles, severalHeaps, isRace }: Shape): string {
  if (isRace) return `race of ${String(piles?.length)}`;
  return severalHeaps ? "heaps" : `${String(piles?.length ?? "any")} piles`;
}

/** Settings for another layout are kept, and ignored: the rules may pass through one as they are typed. */
export function settingsFor({ settings }: State, shape: Shape): Settings {
  return settings.layout === layoutOf(shape) ? settings : { ...USUAL, layout: layoutOf(shape) };
}

/** The same for setups that differ only in spaces, comments, letter case and guessing. */
export function meaningOf({ rules, params, starter }: Setup): string {
  const statements = rules.toLowerCase().replace(/#.*/g, "").split(/[;\n]/);
  const words = statements.map((statement) => statement.match(/[\p{L}\p{N}_]+|\S/gu)).filter(Boolean);
  return JSON.stringify([words, params, starter]);
}
