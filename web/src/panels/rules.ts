// The rules, and their mistakes.

import { Derived } from "../derived";
import { button, find, problemBox } from "../dom";
import { Editor } from "../editor";
import { Engine } from "../engine";
import type { Problem } from "../protocol";
import { Slot, type Standing } from "../slot";
import { freshState, settingsFor, setupOf } from "../state";
import { store } from "../store";
import { Menu } from "./menu";
import { SetupControls } from "./setup";

const LISTING = { setup: setupOf(freshState({})), task: {} };

export class RulesPanel {
  private readonly engine = new Engine(null);
  private readonly catalogue = new Derived(this.engine, "catalogue");
  private readonly outline = new Derived(this.engine, "outline");
  private readonly editor = new Editor(find("#editor", HTMLElement), (rules) => {
    store.change({ rules }, "typed");
  });
  private readonly menu = new Menu();
  private readonly controls = new SetupControls();
  private readonly boxes = new Slot("#marks");
  private marks: Problem[] = [];

  draw(): Standing {
    const { state } = store;
    const [setup, catalogue] = [setupOf(state), this.catalogue.of(LISTING)];
    const isEmpty = !state.rules.trim();
    const outcome = this.outline.of(catalogue && !isEmpty ? { setup, task: {} } : undefined, store.pause);
    const shape = outcome?.value?.shape;
    this.editor.text = state.rules;
    this.menu.draw(catalogue?.value);
    this.controls.draw(isEmpty ? null : (shape ?? undefined));
    this.marks = outcome?.problem ? [outcome.problem] : (outcome?.value.marks ?? []);
    if (isEmpty) return "empty";
    if (!outcome) return "checking";
    return shape && outcome.value?.isValid
      ? { setup, shape, settings: settingsFor(state, shape) }
      : "mistake";
  }

  mark(fromPlay: Problem[]): void {
    const found = fromPlay.filter(({ inRules }) => inRules);
    const places = found.map(({ inRules }) => String(inRules));
    const problems = [
      ...this.marks,
      ...found.filter(({ inRules }, at) => places.indexOf(String(inRules)) === at),
    ];
    this.boxes.show(problems, () => {
      this.editor.mark(problems);
      return problems.map((problem) => this.box(problem));
    });
  }

  private box(problem: Problem): Node {
    const [box, { fix }] = [problemBox(problem), problem];
    if (fix) {
      const apply = () => {
        this.editor.replace(fix.place, fix.replacement);
      };
      box.append(button("", `Change it to “${fix.replacement}”`, apply));
    }
    return box;
  }
}
