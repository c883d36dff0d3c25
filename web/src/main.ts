// Joins the editor, the link and the panels.

import { debounced, find, problemBox } from "./dom";
import { Editor } from "./editor";
import { Engine } from "./engine";
import { readLink, writeLink, type Shared } from "./link";
import { AskPanel } from "./panels/ask";
import { ExplainPanel } from "./panels/explain";
import { PicturePanel } from "./panels/picture";
import { PlayPanel } from "./panels/play";
import type { Game, Listed } from "./protocol";

const TYPING_PAUSE_MS = 250;
const OPENING = { game: "one-or-four", question: "count n in 1..2024 where lose(n)" };

const checker = new Engine(null);
const games = find("#games", HTMLSelectElement);
const marks = find("#marks", HTMLElement);
let catalogue: Listed[] = [];
/** The rules that were last sent to be checked. */
let checked: string | undefined;

const save = () => {
  writeLink({ rules: editor.text, question: ask.question });
};
const editor: Editor = new Editor(find("#editor", HTMLElement), debounced(TYPING_PAUSE_MS, check));
const ask: AskPanel = new AskPanel(debounced(TYPING_PAUSE_MS, save));
const play = new PlayPanel();
const picture = new PicturePanel((piles) => {
  play.playFrom(piles);
});
const panels = [ask, picture, new ExplainPanel(), play];

async function check(): Promise<void> {
  const rules = editor.text;
  if (rules === checked) return;
  checked = rules;
  const outcome = await checker.run("outline", rules, {});
  if (!outcome) return;
  if (rules !== editor.text) {
    checked = undefined;
    return;
  }
  const outline = "value" in outcome ? outcome.value : { marks: [outcome.problem], shape: null };
  editor.mark(outline.marks);
  marks.replaceChildren(...outline.marks.map(problemBox));
  games.value = catalogue.find((game) => game.rules.trimEnd() === rules.trimEnd())?.name ?? "";
  const game: Game | undefined = outline.shape ? { rules, shape: outline.shape } : undefined;
  document.body.classList.toggle("stale", !game);
  for (const panel of panels) panel.show(game);
  save();
}

function open({ rules, question }: Shared): void {
  editor.text = rules;
  ask.question = question;
  checked = undefined;
  void check();
}

function pick(name: string, question: string): void {
  const game = catalogue.find((game) => game.name === name);
  if (game) open({ rules: game.rules.trimEnd(), question });
}

async function share(label: HTMLElement): Promise<void> {
  save();
  try {
    await navigator.clipboard.writeText(location.href);
    label.textContent = "Copied";
  } catch {
    label.textContent = "Copy the address bar";
  }
  setTimeout(() => (label.textContent = "Copy link"), 2000);
}

const listed = await checker.run("catalogue", "", {});
if (listed && "value" in listed) catalogue = listed.value;
else if (listed) marks.replaceChildren(problemBox(listed.problem));
games.append(...catalogue.map(({ name }) => new Option(name)));
games.addEventListener("change", () => {
  pick(games.value, "");
});
const shareButton = find("#share", HTMLElement);
shareButton.addEventListener("click", () => void share(shareButton));
addEventListener("hashchange", () => {
  const shared = readLink();
  if (shared) open(shared);
});

const shared = readLink();
if (shared) open(shared);
else pick(OPENING.game, OPENING.question);
