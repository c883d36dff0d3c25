// The WebAssembly that search writes for a table's loop, against its interpreter. It runs in Node.js.

import { readFileSync } from "node:fs";

import { expect, test } from "@playwright/test";

import { initSync, Workbench } from "../generated/pilewise.js";

/** Between them they use every instruction. `#` stands for a digit, and `A` and `B` for the piles in some order. */
const MOVES = [
  "move A -= k for k in 1..#0 if (A * k + B) % 1# != 3",
  "move A -= d for d in digits(B * B + #) if d > 0",
  "move A -= d, B -= 1 for d in divisors(A % 500 + #)",
  "move A -= min(gcd(A, B), #) + max(1, isqrt(B) - #)",
  "move A -= 1 + (A * 10^11 + B) % 1#3 % 5, B -= v[(A xor B) % 5 + 1]",
  "move A -= 1 + twos(B + #) + bit_or(popcount(A), #) if 99 / (B + 1) < A",
  "move A -= k, B -= j for k in 0..#, j in k..A % 23 if j > 0 and j * j % 7 >= #",
];
/** What follows each move, the other rules, and what is summed. The scores need cells of each width. */
const MEASURES = [
  ["", "last loses", "(if win(a, b) then 1 else 0)"],
  ["", "players P, Q; P: take 5", "(if win(a, b) then 1 else 0)"],
  ["", "reaching a * b == 77 draws", "(if draw(a, b) then 1 else 0)"],
  ["", "", "grundy(a, b)"],
  ["", "move a -= k for k in 1..200 if k * b % 9 > 0", "grundy(a, b)"],
  ["", "", "length(a, b)"],
  [" score a * b * #", "", "best(a, b)"],
  [" score a * b * 10^9", "maximize score", "best(a, b)"],
] as const;

test("compiled loops give what the interpreter gives", () => {
  Object.assign(globalThis, { reportProgress: () => undefined });
  initSync({ module: readFileSync(new URL("../generated/pilewise_bg.wasm", import.meta.url)) });
  let seed = 1;
  const random = (count: number) => (seed = (seed * 48271) % 0x7fffffff) % count;
  const { Instance } = WebAssembly;
  const answer = (rules: string, question: string, mayCompile: boolean) => {
    let compiled = 0;
    WebAssembly.Instance = class extends Instance {
      constructor(module: WebAssembly.Module, imports?: WebAssembly.Imports) {
        if (!mayCompile) throw new Error("refused");
        super(module, imports);
        compiled++;
      }
    };
    const workbench = new Workbench();
    const reply = workbench.handle(JSON.stringify({ setup: { rules }, task: { ask: { question } } }));
    workbench.free();
    WebAssembly.Instance = Instance;
    expect(compiled > 0, rules).toBe(mayCompile);
    return (JSON.parse(reply) as { value: { answer: { answer: string } } }).value.answer.answer;
  };
  for (let round = 0; round < 3 * MEASURES.length; round++) {
    const [ending, others, value] = MEASURES[round % MEASURES.length] ?? MEASURES[0];
    const moves = [round % MOVES.length, random(MOVES.length)].map((at, line) =>
      `${MOVES[at] ?? ""}${ending}`.replaceAll("A", line ? "a" : "b").replaceAll("B", line ? "b" : "a"),
    );
    const text = `param v = (2, 0, 5, 1, 3); piles a, b; ${moves.join("; ")}; ${others}`;
    const rules = text.replace(/#/g, () => String(1 + random(6)));
    const question = `sum (a + 3 * b + 1) * ${value} for a in 0..250, b in 0..250`;
    expect(answer(rules, question, true), rules).toBe(answer(rules, question, false));
  }
});
