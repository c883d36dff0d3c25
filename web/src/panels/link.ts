// The button that shares the page, and the notice on a link that may not be whole.

import { button, find, make, on } from "../dom";
import { OPENING } from "../examples";
import { sharedBy } from "../link";
import { Slot } from "../slot";
import { freshState } from "../state";
import { store } from "../store";
import { copy } from "../takeaway";

export class LinkPanel {
  private readonly notice = new Slot("#doubt");

  constructor() {
    on("#share", "click", () => void copy(store.link(), find("#share", HTMLElement), "Copy the address bar"));
  }

  draw(): void {
    const { doubt } = store.state;
    this.notice.show([doubt], () => (doubt ? [doubt === "damaged" ? damaged() : unchecked()] : []));
  }
}

function damaged(): Node {
  const words = "This link is damaged: it was cut short or changed on its way. Ask for it again.";
  const openRest = () => {
    // Its question is left unasked.
    store.open({ ...freshState(sharedBy(location.hash)), asked: "" });
  };
  const startAfresh = () => {
    store.open(freshState(OPENING));
  };
  const buttons = [button("", "Open what is left of it", openRest), button("", "Start afresh", startAfresh)];
  return make("div", "problem", make("p", "", words), ...buttons);
}

function unchecked(): Node {
  const words =
    "This link has no check, so nothing would show if it was cut short. See that the rules and the question are whole.";
  const accept = () => {
    store.change({ doubt: null });
  };
  return make("div", "problem warning", make("p", "", words), button("", "They are whole", accept));
}
