// After a press, other buttons take the place of the one that was pressed. A double tap, or a key that repeats, must
// not reach them.

/** The second press comes within this time. */
const REPEAT_MS = 500;

export function guardAgainstRepeats(panel: HTMLElement, moveButtons: HTMLElement): void {
  let settling: number | undefined;
  panel.addEventListener("click", ({ target, detail }) => {
    if (detail === 0 || !(target instanceof Element) || !target.closest("button:not(.stone)")) return;
    panel.classList.add("settling");
    clearTimeout(settling);
    settling = window.setTimeout(() => {
      panel.classList.remove("settling");
    }, REPEAT_MS);
  });

  // A key's click has no count of presses.
  let lastKey = -Infinity;
  const dropRepeat = (event: MouseEvent) => {
    if (event.detail > 0) return;
    if (event.timeStamp - lastKey < REPEAT_MS) event.stopPropagation();
    lastKey = event.timeStamp;
  };
  moveButtons.addEventListener("click", dropRepeat, { capture: true });
}
