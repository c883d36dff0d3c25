// The one state of the page. Every panel is derived from it.

import type { Setup, Shape } from "./protocol";

/** What a link shares. */
export interface Shared extends Setup {
  /** Null for the first of the suggested ones. */
  question: string | null;
}

/** What makes sense only for one arrangement of piles. An empty text or a null stands for the usual. */
export interface Settings {
  heaps: string;
  to: string | null;
  of: string;
  rest: string[];
  from: string;
  second: boolean;
  /** The game in progress. It counts only while the rules mean what they did. */
  match: { meaning: string; record: string[] } | null;
  /** These wait for New game. */
  typedFrom: string | null;
  tickedSecond: boolean | null;
  typedMove: string;
}

export interface State extends Shared {
  /** What the question was when Ask was last pressed. */
  asked: string | null;
  /** For each param that is set, the default that the rules had then. */
  defaults: [name: string, usual: string][];
  /** By their layout. The rules may pass through another as they are typed. */
  settings: Partial<Record<string, Settings>>;
  /** What is in doubt about the link that this came from. */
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
  heaps: "",
  to: null,
  of: "",
  rest: [],
  from: "",
  second: false,
  match: null,
  typedFrom: null,
  tickedSecond: null,
  typedMove: "",
};

export function freshState(shared: Partial<Shared>): State {
  const whole: Shared = { rules: "", question: null, params: [], starter: "first", guess: false, ...shared };
  return { ...whole, asked: whole.question, defaults: [], settings: {}, doubt: null, own: null };
}

export function setupOf({ rules, params, starter, guess }: State): Setup {
  const set = params.filter(([, value]) => value.trim()).sort(([one], [other]) => (one < other ? -1 : 1));
  return { rules, params: set, starter, guess };
}

export function layoutOf({ piles, severalHeaps, isRace }: Shape): string {
  if (isRace) return `race of ${String(piles?.length)}`;
  return severalHeaps ? "heaps" : `${String(piles?.length ?? "any")} piles`;
}

export function settingsFor({ settings }: State, shape: Shape): Settings {
  return settings[layoutOf(shape)] ?? USUAL;
}

/** The same for setups that differ only in spaces, line breaks, comments, letter case and guessing. */
export function meaningOf({ rules, params, starter }: Setup): string {
  const words = rules
    .toLowerCase()
    .replace(/#.*/g, "")
    .match(/[\p{L}\p{N}_]+|[^\s;]/gu);
  return JSON.stringify([words, params, starter]);
}
