// Piles drawn as stones, from which a move is picked.

import { button, make } from "../dom";

/** A larger pile shows only its number. */
const MOST_STONES = 120;
const MOST_PILES = 24;

/**
 * Tapping a stone picks it and those after it, and `propose` gets the piles that would be left.
 * The stones take no keyboard focus, as the move can be typed.
 */
export function drawPiles(sizes: string[], names: string[], propose: (left: string[]) => void): Node[] {
  const left = [...sizes];
  return sizes.slice(0, MOST_PILES).map((size, pile) => {
    const name = names[pile] ?? `heap ${String(pile + 1)}`;
    const count = Number(size) <= MOST_STONES ? Number(size) : 0;
    const stones = Array.from({ length: count }, (_, place) => {
      const stone = button("stone", "", () => {
        const kept = left[pile] === String(place) ? count : place;
        left[pile] = String(kept);
        stones.forEach((other, at) => other.classList.toggle("picked", at >= kept));
        propose(left);
      });
      stone.tabIndex = -1;
      stone.ariaLabel = stone.title = `Take ${String(count - place)} from ${name}`;
      return stone;
    });
    const label = make("span", "pile-name", make("span", "faint", name), " ", make("b", "", size));
    const fives = Array.from({ length: Math.ceil(count / 5) }, (_, group) =>
      make("span", "five", ...stones.slice(5 * group, 5 * group + 5)),
    );
    return make("div", "pile", label, make("span", "stones", ...fives));
  });
}
