// The controls for params, the starter and guessing.

import { button, fill, find, make, on } from "../dom";
import type { Shape } from "../protocol";
import { Slot } from "../slot";
import { store } from "../store";

type Param = Shape["params"][number];

export class SetupControls {
  private readonly params = new Slot("#params");
  private readonly players = new Slot("#starter");
  private readonly starter = find("#starter", HTMLSelectElement);
  private readonly guess = find("#guess", HTMLInputElement);
  private rows: (() => void)[] = [];

  constructor() {
    on("#starter", "change", () => {
      store.change({ starter: this.starter.value === "second" ? "second" : "first" });
    });
    on("#guess", "change", () => {
      store.change({ guess: this.guess.checked });
    });
  }

  /** While the shape is not known the controls stay, since one of them may be in use. */
  draw(shape: Shape | null | undefined): void {
    if (shape !== undefined) {
      const [params, players] = [shape?.params ?? [], shape?.players];
      followDefaults(params);
      this.params.show([JSON.stringify(params)], () => {
        const rows = params.map(paramRow);
        this.rows = rows.map(({ draw }) => draw);
        return rows.map(({ element }) => element);
      });
      this.players.show([players?.join()], () =>
        players ? [new Option(players[0], "first"), new Option(players[1], "second")] : [],
      );
      find("#starter-label", HTMLElement).hidden = !players;
    }
    for (const draw of this.rows) draw();
    fill(this.starter, store.state.starter);
    this.guess.checked = store.state.guess;
  }
}

/** To edit a default in the rules is to set the param, so a value from its field then gives way. */
function followDefaults(declared: Param[]): void {
  const [usual, before] = [
    new Map(declared.map(({ name, usual }) => [name, usual])),
    new Map(store.state.defaults),
  ];
  const now = (name: string) => usual.get(name) ?? before.get(name) ?? "";
  const params = store.state.params.filter(([name]) => (before.get(name) ?? now(name)) === now(name));
  const defaults = params.map(([name]): [string, string] => [name, now(name)]);
  if (JSON.stringify(defaults) !== JSON.stringify(store.state.defaults)) store.change({ params, defaults });
}

/** A field, with steps where it holds a number, and a way back to the default of the rules. */
function paramRow({ name, usual }: Param): { element: Node; draw: () => void } {
  const present = () => store.state.params.find(([other]) => other === name)?.[1] ?? usual;
  const set = (value: string, how?: "typed") => {
    const others = store.state.params.filter(([other]) => other !== name);
    store.change({ params: value === usual ? others : [...others, [name, value]] }, how);
  };
  const isNumber = () => /^\s*-?\d+\s*$/.test(present());
  const stepper = (sign: string, step: bigint, label: string) => {
    const element = button("step", sign, () => {
      set(String(BigInt(present()) + step));
    });
    element.ariaLabel = label;
    return element;
  };
  const steppers = [stepper("−", -1n, `Lower ${name}`), stepper("+", 1n, `Raise ${name}`)];
  const field = make("input", "code short");
  Object.assign(field, { ariaLabel: `Param ${name}`, autocapitalize: "off", spellcheck: false });
  field.addEventListener("input", () => {
    set(field.value, "typed");
  });
  const reset = button("chip", "Reset", () => {
    field.focus();
    set(usual);
  });
  reset.title = `The rules have ${name} = ${usual}`;
  const draw = () => {
    fill(field, present());
    field.style.width = `${String(Math.min(40, Math.max(6, field.value.length + 3)))}ch`;
    for (const element of steppers) element.hidden = !isNumber();
    reset.hidden = present() === usual;
  };
  return {
    element: make("span", "row", make("label", "code", `${name} =`, field), ...steppers, reset),
    draw,
  };
}
