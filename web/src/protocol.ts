// What the page and its workers say to each other. crates/wasm is the other side.

export type Basis = "computed" | "proved" | "conjectured";
export type Place = [from: number, to: number];

export interface Problem {
  message: string;
  notes: string[];
  inRules?: Place | null;
  inQuestion?: Place | null;
  /** An edit of the rules that mends it. */
  fix?: { place: Place; replacement: string } | null;
  severity?: "error" | "warning";
  /** Whether the task was broken off, so that it is worth trying again. */
  isStopped?: boolean;
}

/** All that an answer depends on, but for the task. */
export interface Setup {
  rules: string;
  params: [name: string, value: string][];
  starter: "first" | "second";
  guess: boolean;
}

export interface Shape {
  /** Null for a row of any length. */
  piles: string[] | null;
  params: { name: string; usual: string }[];
  /** Null where it makes no difference who starts. */
  players: [string, string] | null;
  onePlayer: boolean;
  scored: boolean;
  grundy: boolean;
  partisan: boolean;
  misere: boolean;
  splits: boolean;
  isRace: boolean;
  severalHeaps: boolean;
}

export interface Outline {
  isValid: boolean;
  marks: Problem[];
  shape: Shape | null;
}

export interface Listed {
  name: string;
  rules: string;
}

export interface Reply {
  answer: { answer: string; basis: Basis; counterexample?: string };
  warnings: string[];
}

export type Block =
  | { kind: "paragraph" | "formula" | "drawing"; text: string }
  | { kind: "list"; items: string[] }
  | { kind: "table"; rows: string[][] };

export interface Explanation {
  basis: Basis;
  sections: { title: string; blocks: Block[] }[];
}

export type Format = "text" | "markdown" | "latex" | "python" | "cpp" | "certificate";

export interface Sight {
  to: number;
  grows: boolean;
  of: string;
  rest: number[];
  width: number;
}

export interface Picture {
  svg: string;
  to: number;
  of: string;
}

export type Action = { enter: string } | { why: string | null } | "undo" | "hint";

export interface Script {
  piles: string;
  second: boolean;
  /** The moves of both sides, as they could be typed. */
  record: string[];
  action?: Action;
}

export interface Pile {
  name: string;
  size: string;
}

export interface Match {
  record: string[];
  piles: Pile[];
  position: string;
  moves: string[];
  choices: [words: string, typed: string][];
  hasAllChoices: boolean;
  result: string | null;
  advice: string | null;
  basis: Basis;
}

/** For each task, what it takes and what it gives. */
export interface Tasks {
  catalogue: [object, Listed[]];
  outline: [object, Outline];
  ask: [{ question: string }, Reply];
  explain: [{ heaps: string }, Explanation];
  export: [{ heaps: string; format: Format }, string];
  plot: [Sight, Picture];
  solve: [{ piles: string }, string];
  play: [Script, Match];
}

export interface Progress {
  task: string;
  done: number;
  total: number | undefined;
}

export type Outcome<T> = { value: T; problem?: never } | { value?: never; problem: Problem };
export interface ToWorker {
  module: WebAssembly.Module;
  request: string;
}
export type FromWorker = { progress: Progress } | { reply: string } | { crash: string };
