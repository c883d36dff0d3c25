// The menu of games. The user's own is kept, to come back to.

import { fill, find, make } from "../dom";
import { EXAMPLES } from "../examples";
import type { Listed } from "../protocol";
import { Slot } from "../slot";
import { freshState, USUAL, type State } from "../state";
import { store } from "../store";

const OWN = "";

export class Menu {
  private readonly select = find("#games", HTMLSelectElement);
  private readonly options = new Slot("#games");
  private games = new Map<string, State>();

  constructor() {
    this.select.addEventListener("change", () => {
      const { state } = store;
      const own =
        this.nameOf(state) === OWN
          ? { ...state, doubt: state.doubt === "unchecked" ? state.doubt : null, own: null }
          : state.own;
      const picked = this.games.get(this.select.value);
      store.open(picked ? { ...picked, own } : (own ?? freshState({})));
    });
  }

  draw(catalogue: Listed[] | undefined): void {
    this.options.show([catalogue], () => {
      if (!catalogue) return [new Option("loading…", OWN)];
      const listed = new Map(
        catalogue.map(({ name, rules }) => [name, freshState({ rules: rules.trimEnd() })]),
      );
      const examples = EXAMPLES.map(({ title, game, question, anyHeaps }): [string, State] => {
        const state = freshState({ rules: listed.get(game)?.rules ?? game, question });
        return [title, anyHeaps ? { ...state, settings: { heaps: { ...USUAL, heaps: "any" } } } : state];
      });
      this.games = new Map([...examples, ...listed]);
      return [new Option("your own", OWN), group("Examples", examples), group("Catalogue", [...listed])];
    });
    this.select.disabled = !catalogue;
    fill(this.select, this.nameOf(store.state));
  }

  /** An example goes by its title while it has its question. */
  private nameOf({ rules, question }: State): string {
    const alike = [...this.games].filter(([, game]) => game.rules === rules.trimEnd());
    return (alike.find(([, game]) => game.question === question) ?? alike.at(-1))?.[0] ?? OWN;
  }
}

function group(label: string, games: [string, State][]): Node {
  return Object.assign(make("optgroup", "", ...games.map(([name]) => new Option(name))), { label });
}
