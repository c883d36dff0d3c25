// Makes elements. Text only ever goes in as text.

import type { Basis, Problem } from "./protocol";

export function find<T extends Element>(selector: string, type: new () => T): T {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function button(className: string, label: string, act: () => unknown): HTMLButtonElement {
  const element = make("button", className, label);
  element.type = "button";
  element.addEventListener("click", act);
  return element;
}

export function onSubmit(selector: string, act: () => unknown): void {
  find(selector, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}

/** The solver's prose, in which backticks mark code. */
export function prose(text: string): (Node | string)[] {
  return text.split("`").map((piece, index) => (index % 2 === 1 ? make("code", "", piece) : piece));
}

export function problemBox({ message, notes, severity }: Problem): HTMLElement {
  const capitalised = (line: string) => line.charAt(0).toUpperCase() + line.slice(1);
  const lines = [message, ...notes].map((line, index) =>
    make("p", index ? "faint" : "", ...prose(capitalised(line))),
  );
  return make("div", `problem ${severity ?? "error"}`, ...lines);
}

const MEANINGS: Record<Basis, string> = {
  computed: "Every position that matters was solved.",
  proved: "It rests on a theorem, or on a law that was proved for all sizes.",
  conjectured: "It fits all that was computed, but is not proved.",
};

export function basisLine(basis: Basis): HTMLElement {
  return make("p", "basis faint", make("span", `badge ${basis}`, basis), MEANINGS[basis]);
}

/** Runs `act` once the calls have paused. */
export function debounced(milliseconds: number, act: () => unknown): () => void {
  let timer: number | undefined;
  return () => {
    clearTimeout(timer);
    timer = window.setTimeout(act, milliseconds);
  };
}
