// Questions and positions that suit a kind of game.

import type { Shape } from "./protocol";

/** A position that takes a few moves to play out. */
export function samplePiles({ piles }: Shape): number[] {
  if (piles === null) return [3, 5, 7];
  return piles.length === 1
    ? [21]
    : piles.map((_, index) => (piles.length === 2 ? 9 + 3 * index : 3 + 2 * index));
}

export function exampleQuestions(shape: Shape): string[] {
  const at = samplePiles(shape).join(", ");
  const names = shape.piles ?? ["a", "b", "c"];
  const each = (last: number) => names.map((name) => `${name} in 1..${String(last)}`).join(", ");
  const named = names.join(", ");
  const few = each([30, 10, 5][names.length - 1] ?? 2);
  if (shape.onePlayer || shape.scored) {
    return [`best(${at})`, `list best(${named}) for ${few}`, `largest best(${named}) for ${few}`];
  }
  const many = each([2024, 100, 20][names.length - 1] ?? 4);
  const huge = names.map((_, index) => `10^${String(18 + index)}`).join(", ");
  return [
    `winning_moves(${at})`,
    `count ${many} where lose(${named})`,
    `list ${few} where lose(${named})`,
    `win(${huge})`,
    shape.grundy ? `grundy(${at})` : `length(${at})`,
    ...(names.length === 1 ? ["period()"] : []),
  ];
}
