// Games to start from, and questions and positions that suit a kind of game.

import type { Shape } from "./protocol";

export const OPENING = {
  rules: "# Take 1 or 4 tokens, and whoever takes the last wins.\ntake 1 or 4",
  question: "count n in 1..2024 where lose(n)",
};

interface Example {
  title: string;
  /** A name from the catalogue, or rules. */
  game: string;
  question: string;
  /** Whether it is explained for any number of heaps. */
  anyHeaps?: boolean;
}

export const EXAMPLES: Example[] = [
  {
    title: "a formula with a param",
    game: "# With `given`, k stays a symbol in the law.\nparam k = 3\ntake 1..k\ngiven k >= 1",
    question: "takes(10^18, k = 10^9)",
  },
  { title: "Grundy values at any size", game: "at-most-half", question: "grundy(10^18)" },
  { title: "best values at any size", game: "coin-piles", question: "best(10^18, 10^18)" },
  { title: "a sum of different games", game: "three-limits", question: "takes(10^18, 10^18, 10^18)" },
  { title: "a misère quotient", game: "misere-kayles", question: "quotient_size()", anyHeaps: true },
  { title: "partisan values", game: "chip-game", question: "list value(n) for n in 0..9", anyHeaps: true },
];

/** A position that takes a few moves to play out. */
export function samplePiles({ piles, isRace }: Shape): number[] {
  if (piles === null) return [3, 5, 7];
  if (isRace) return piles.map(() => 0);
  return piles.length === 1
    ? [21]
    : piles.map((_, index) => (piles.length === 2 ? 9 + 3 * index : 3 + 2 * index));
}

/** Questions that may suit the game, the cheapest first. Only those that the solver answers are offered. */
export function candidateQuestions(shape: Shape): string[] {
  const at = samplePiles(shape).join(", ");
  const taken = shape.params.map(({ name }) => name.toLowerCase());
  const names = shape.piles ?? ["a", "b", "c", "x", "y", "z"].filter((it) => !taken.includes(it)).slice(0, 3);
  const each = (last: number) => names.map((name) => `${name} in 1..${String(last)}`).join(", ");
  const named = names.join(", ");
  const few = each([30, 10, 5][names.length - 1] ?? 2);
  const huge = names.map((_, index) => `10^${String(18 + index)}`).join(", ");
  if (shape.onePlayer || shape.scored) {
    return [
      `best(${at})`,
      `list best(${named}) for ${few}`,
      `largest best(${named}) for ${few}`,
      `best(${huge})`,
    ];
  }
  const many = each([2024, 100, 20][names.length - 1] ?? 4);
  return [
    `winning_moves(${at})`,
    `list ${few} where lose(${named})`,
    shape.grundy ? `grundy(${at})` : `length(${at})`,
    ...(shape.partisan ? [`value(${at})`] : []),
    `count ${many} where lose(${named})`,
    `win(${huge})`,
    ...(names.length === 1 ? ["period()"] : []),
    ...(shape.misere && shape.splits ? ["quotient_size()"] : []),
  ];
}
