// Makes elements. Text only ever goes in as text.

import type { Basis, Place, Problem } from "./protocol";

/** So many letters are quoted on each side of a mistake. */
const CONTEXT = 60;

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

export function on(selector: string, event: "click" | "input" | "change", act: () => void): void {
  find(selector, HTMLElement).addEventListener(event, act);
}

/** Enter submits from a text area too: those are only there to let one long line wrap. */
export function onSubmit(selector: string, act: () => unknown): void {
  const form = find(selector, HTMLFormElement);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
  form.querySelector("textarea")?.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
}

/** Leaves the caret where it is if the field has the text already. A text area grows to show all of it. */
export function fill(field: HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement, text: string): void {
  if (field.value !== text) field.value = text;
  if (field instanceof HTMLTextAreaElement) field.parentElement?.setAttribute("data-text", text);
}

/** The solver's prose, in which backticks mark code. */
export function prose(text: string): (Node | string)[] {
  return text.split("`").map((piece, index) => (index % 2 === 1 ? make("code", "", piece) : piece));
}

/** With the rules, it quotes the place in them. */
export function problemBox({ message, notes, severity, inRules }: Problem, rules?: string): HTMLElement {
  const capitalised = (line: string) => line.charAt(0).toUpperCase() + line.slice(1);
  const lines = [message, ...notes].map((line, index) =>
    make("p", index ? "faint" : "", ...prose(capitalised(line))),
  );
  if (rules && inRules) lines.unshift(quotation(rules, inRules));
  return make("div", `problem ${severity ?? "error"}`, ...lines);
}

export function quotation(text: string, [from, to]: Place): HTMLParagraphElement {
  const before = text.slice(Math.max(0, from - CONTEXT), from).replace(/^.*\n/s, "");
  const after = text.slice(to, to + CONTEXT).replace(/\n.*/s, "");
  return make("p", "code", before, make("mark", "", text.slice(from, to) || " "), after);
}

const MEANINGS: Record<Basis, string> = {
  computed: "Every position that matters was solved.",
  proved: "It rests on a theorem, or on a law that was proved for all sizes.",
  conjectured: "It fits all that was computed, but is not proved.",
};

export function basisLine(basis: Basis): HTMLElement {
  return make("p", "basis faint", make("span", `badge ${basis}`, basis), MEANINGS[basis]);
}
