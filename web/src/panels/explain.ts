// The law of the game, its strategy and its proof, to read or to take away.

import { Derived } from "../derived";
import { basisLine, fill, find, make, on, problemBox, prose } from "../dom";
import { Engine, type Request } from "../engine";
import type { Block, Explanation, Format, Problem } from "../protocol";
import { gameOf, Slot, type Standing } from "../slot";
import type { Game } from "../state";
import { Status } from "../status";
import { store } from "../store";
import { copy, download } from "../takeaway";

/** It runs unasked, so it must not run for long. */
const SECONDS = 10;
const FILES: Record<Format, string> = {
  text: "explanation.txt",
  markdown: "explanation.md",
  latex: "explanation.tex",
  python: "solution.py",
  cpp: "solution.cpp",
  certificate: "certificate.json",
};

export class ExplainPanel {
  private readonly engine = new Engine(SECONDS, new Status("#explain"));
  private readonly explanation = new Derived(this.engine, "explain");
  private readonly heaps = find("#heaps", HTMLSelectElement);
  private readonly format = find("#format", HTMLSelectElement);
  private readonly article = new Slot("#explanation");
  private readonly refusal = new Slot("#export-problem");
  private game: Game | undefined;
  /** The request for what is on show. */
  private shown: Request<"explain"> | undefined;

  constructor() {
    on("#heaps", "change", () => {
      if (this.game) store.set(this.game, { heaps: this.heaps.value });
    });
    on("#format", "change", () => {
      store.redraw();
    });
    const copyButton = find("#copy-export", HTMLElement);
    on("#copy-export", "click", () => void this.export((text) => copy(text, copyButton, "Use Download")));
    on("#save-export", "click", () => {
      void this.export((text, format) => {
        download(FILES[format], text);
      });
    });
  }

  draw(standing: Standing): (Problem | undefined)[] {
    const game = (this.game = gameOf(standing));
    if (game) {
      find("#heaps-label", HTMLElement).hidden = !game.shape.severalHeaps && game.shape.piles !== null;
      fill(this.heaps, game.settings.heaps);
    }
    this.heaps.disabled = !game;
    const request = game && { setup: game.setup, task: { heaps: game.settings.heaps } };
    const outcome = this.explanation.of(request);
    if (!outcome) this.article.clear(standing);
    else {
      this.article.show([outcome], () =>
        outcome.problem ? [this.explanation.failure(outcome.problem)] : article(outcome.value),
      );
    }
    this.shown = outcome?.value && request;
    find("#exports", HTMLFieldSetElement).disabled = !this.shown;
    this.refusal.show([outcome, this.format.value], () => []);
    return [outcome?.problem];
  }

  private async export(handOver: (text: string, format: Format) => unknown): Promise<void> {
    const [request, format] = [this.shown, this.format.value as Format];
    if (!request) return;
    const outcome = await this.engine.run("export", { ...request, task: { ...request.task, format } });
    if (!outcome || JSON.stringify(request) !== JSON.stringify(this.shown)) return;
    if (outcome.problem) this.refusal.element.replaceChildren(problemBox(outcome.problem));
    else handOver(outcome.value.trimEnd() + "\n", format);
  }
}

/** The law comes first: the rules and the small cases are already on the page. */
function article({ basis, sections: inOrder }: Explanation): Node[] {
  const law = inOrder.find(
    ({ title, blocks }) => title === "The law" || blocks.some(({ kind }) => kind === "formula"),
  );
  const sections = law ? [law, ...inOrder.filter((section) => section !== law)] : inOrder;
  return [
    basisLine(basis),
    ...sections.flatMap(({ title, blocks }) => [make("h3", "", title), ...blocks.map(block)]),
  ];
}

function block(block: Block): Node {
  switch (block.kind) {
    case "paragraph":
      return make("p", "", ...prose(block.text));
    case "formula":
      return make("p", "formula code", block.text);
    case "drawing":
      return scrolling(make("pre", "", block.text));
    case "list":
      return make("ul", "", ...block.items.map((item) => make("li", "", ...prose(item))));
    case "table": {
      const row = (cells: string[], down: number) =>
        make(
          "tr",
          "",
          ...cells.map((cell, across) => make(down === 0 || across === 0 ? "th" : "td", "", cell)),
        );
      return scrolling(make("table", "", ...block.rows.map(row)));
    }
  }
}

function scrolling(wide: Node): Node {
  return make("div", "scrolling", wide);
}
