// A panel's progress line, with its Stop button.

import { button, find, make } from "./dom";
import type { Watcher } from "./engine";
import type { Progress } from "./protocol";

/** Quick tasks show nothing. */
const QUIET_MS = 300;

export class Status implements Watcher {
  private readonly panel: HTMLElement;
  private readonly line: HTMLElement;
  private readonly bar = make("progress", "");
  private readonly words = make("span", "faint");
  private timer: number | undefined;

  /** `heir` gets the focus when the Stop button goes. */
  constructor(
    panel: string,
    private readonly heir = `${panel} h2`,
  ) {
    this.panel = find(panel, HTMLElement);
    this.line = find(`${panel} .status`, HTMLElement);
    this.bar.ariaLabel = "Progress";
  }

  begin(stop: () => void): void {
    this.panel.ariaBusy = "true";
    this.bar.removeAttribute("value");
    this.words.textContent = "Solving…";
    const stopper = button("", "Stop", () => {
      stopper.focus();
      stop();
    });
    this.timer = window.setTimeout(() => {
      this.line.replaceChildren(this.bar, this.words, stopper);
    }, QUIET_MS);
  }

  progress({ task, done, total }: Progress): void {
    const share = total ? ` of ${total.toLocaleString("en")}` : "";
    this.words.textContent = `${done.toLocaleString("en")}${share} ${task}`;
    if (total) this.bar.value = done / total;
    else this.bar.removeAttribute("value");
  }

  end(): void {
    clearTimeout(this.timer);
    this.panel.ariaBusy = "false";
    if (this.line.contains(document.activeElement)) find(this.heir, HTMLElement).focus();
    this.line.replaceChildren();
  }
}
