// One worker, and the one task that it is running. With no shared memory, the only way to stop a
// task is to end its worker, so each panel has an engine of its own.

import wasmUrl from "../generated/pilewise_bg.wasm?url";
import type { FromWorker, Outcome, Progress, Tasks, ToWorker } from "./protocol";

/** A task that is replaced gets this long to finish, so that the worker keeps what it has solved. */
const GRACE_MS = 200;

export interface Watcher {
  begin(stop: () => void): void;
  progress(progress: Progress): void;
  end(): void;
}

interface Job {
  request: string;
  settle: (outcome: Outcome<never> | null) => void;
}

let compiled: Promise<WebAssembly.Module> | undefined;

/** Not by streaming, which needs a content type that not every static host sends. */
async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(wasmUrl);
  if (!response.ok) throw new Error(`status ${String(response.status)}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export class Engine {
  private worker: Worker | undefined;
  private running: Job | undefined;
  private waiting: Job | undefined;
  private grace: number | undefined;

  /** `seconds` limits each task. */
  constructor(
    private readonly seconds: number | null,
    private readonly watcher?: Watcher,
  ) {}

  /** Gives null if a later call took its place. */
  run<Name extends keyof Tasks>(
    name: Name,
    rules: string,
    task: Tasks[Name][0],
  ): Promise<Outcome<Tasks[Name][1]> | null> {
    return new Promise((settle) => {
      // JSON can't carry half of a surrogate pair into Rust.
      const whole = (_: string, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value);
      const request = JSON.stringify({ rules, seconds: this.seconds, task: { [name]: task } }, whole);
      this.cancel();
      this.waiting = { request, settle };
      if (!this.running) void this.startNext();
    });
  }

  /** Drops whatever was asked. */
  cancel(): void {
    this.waiting?.settle(null);
    this.waiting = undefined;
    if (!this.running) return;
    this.running.settle(null);
    this.grace ??= window.setTimeout(() => {
      this.abort("stopped", [], "warning");
    }, GRACE_MS);
  }

  private async startNext(): Promise<void> {
    const job = this.waiting;
    if (!job) return;
    [this.running, this.waiting] = [job, undefined];
    this.watcher?.begin(() => {
      this.abort("stopped", [], "warning");
    });
    try {
      const module = await (compiled ??= compile());
      if (this.running !== job) return;
      this.worker ??= this.spawn();
      this.worker.postMessage({ module, request: job.request } satisfies ToWorker);
    } catch (error) {
      compiled = undefined;
      this.abort("the solver could not be loaded", [String(error)]);
    }
  }

  private spawn(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data }: MessageEvent<FromWorker>) => {
      if (worker !== this.worker) return;
      if ("progress" in data) this.watcher?.progress(data.progress);
      else if ("reply" in data) this.finish(JSON.parse(data.reply) as Outcome<never>);
      else this.abort("not known: the solver broke off, most likely for lack of memory", [data.crash]);
    });
    worker.addEventListener("error", () => {
      if (worker === this.worker) this.abort("the solver could not be started", ["reload the page"]);
    });
    return worker;
  }

  private abort(message: string, notes: string[], severity: "error" | "warning" = "error"): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.finish({ problem: { message, notes, severity } });
  }

  private finish(outcome: Outcome<never>): void {
    clearTimeout(this.grace);
    this.running?.settle(outcome);
    this.grace = this.running = undefined;
    this.watcher?.end();
    void this.startNext();
  }
}
