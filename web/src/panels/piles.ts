// Piles drawn as stones, from which a move is picked.

import { button, make } from "../dom";
import type { Pile } from "../protocol";

/** A larger pile shows only its number, and so do the piles after so many stones in all. */
const MOST_STONES = 120;
const MOST_STONES_IN_ALL = 1500;
/** More would take the page too long to lay out. */
const MOST_PILES = 5000;

/** What has been tapped in one pile. */
interface Pick {
  name: string;
  size: number;
  /** The stones from here on are taken. */
  kept: number;
  /** The stones that begin a new heap. */
  cuts: Set<number>;
}

/** The move in words that the solver reads. It names its piles, so it can't be taken for another. */
function worded({ name, size, kept, cuts }: Pick): string {
  const ends = [...cuts].filter((cut) => cut < kept).sort((a, b) => a - b);
  const pieces = [...ends, kept].map((end, at) => end - (ends[at - 1] ?? 0));
  const into = `into ${pieces.slice(0, -1).join(", ")} and ${String(pieces.at(-1))}`;
  if (kept === size) return ends.length ? `split ${name} ${into}` : "";
  return `take ${String(size - kept)} from ${name}${ends.length ? ` and split the rest ${into}` : ""}`;
}

/**
 * A tap picks a stone and those after it, or if `isSplitting` begins a new heap with it. `propose` gets the move.
 * The stones take no keyboard focus, as the move can be typed.
 */
export function drawPiles(
  piles: Pile[],
  isSplitting: () => boolean,
  propose: (move: string) => void,
): Node[] {
  const picks: Pick[] = [];
  let room = MOST_STONES_IN_ALL;
  const rows = piles.slice(0, MOST_PILES).map(({ name, size }) => {
    const count = Number(size) <= Math.min(MOST_STONES, room) ? Number(size) : 0;
    const pick: Pick = { name, size: count, kept: count, cuts: new Set() };
    picks.push(pick);
    room -= count;
    const stones = Array.from({ length: count }, (_, place) => {
      const stone = button("stone", "", () => {
        if (!isSplitting()) pick.kept = pick.kept === place ? count : place;
        else if (place > 0 && !pick.cuts.delete(place)) pick.cuts.add(place);
        stones.forEach((other, at) => {
          other.classList.toggle("picked", at >= pick.kept);
          other.classList.toggle("cut", at < pick.kept && pick.cuts.has(at));
        });
        propose(picks.map(worded).filter(Boolean).join(", "));
      });
      stone.tabIndex = -1;
      stone.ariaLabel = `Take ${String(count - place)} from ${name}`;
      return stone;
    });
    const label = make("span", "pile-name", make("span", "faint", `${name}:`), " ", make("b", "", size));
    const fives = Array.from({ length: Math.ceil(count / 5) }, (_, group) =>
      make("span", "five", ...stones.slice(5 * group, 5 * group + 5)),
    );
    return make("div", "pile", label, make("span", "stones", ...fives));
  });
  const others = piles.slice(MOST_PILES).map(({ size }) => size);
  return others.length ? [...rows, make("p", "faint", `Then ${others.join(", ")}`)] : rows;
}
