// One worker, and the one task that it is running. With no shared memory, the only way to stop a
// task is to end its worker, so each panel has an engine of its own.

import { retryAfter, solver } from "./loader";
import type { FromWorker, Outcome, Problem, Progress, Setup, Tasks, ToWorker } from "./protocol";

/** A task that is replaced gets this long to finish, so that the worker keeps what it has solved. */
const GRACE_MS = 200;
const STOPPED: Problem = { message: "stopped", notes: [], severity: "warning", isStopped: true };

export interface Watcher {
  begin(stop: () => void): void;
  progress(progress: Progress): void;
  end(): void;
}

export interface Request<Name extends keyof Tasks> {
  setup: Setup;
  task: Tasks[Name][0];
}

interface Job {
  request: string;
  settle: (outcome: Outcome<never> | null) => void;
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

  /** Gives null if it was called off, or a later call took its place. */
  run<Name extends keyof Tasks>(
    name: Name,
    { setup, task }: Request<Name>,
    signal?: AbortSignal,
  ): Promise<Outcome<Tasks[Name][1]> | null> {
    return new Promise((settle) => {
      // JSON can't carry half of a surrogate pair into Rust.
      const whole = (_: string, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value);
      const request = { setup: { ...setup, seconds: this.seconds }, task: { [name]: task } };
      const job = { request: JSON.stringify(request, whole), settle };
      for (const earlier of [this.waiting, this.running]) this.drop(earlier);
      signal?.addEventListener("abort", () => {
        this.drop(job);
      });
      this.waiting = job;
      if (!this.running) this.startNext();
    });
  }

  private drop(job: Job | undefined): void {
    job?.settle(null);
    if (job === this.waiting) this.waiting = undefined;
    if (!job || job !== this.running) return;
    this.grace ??= window.setTimeout(() => {
      this.abort(STOPPED);
    }, GRACE_MS);
  }

  private startNext(): void {
    const job = this.waiting;
    if (!job) return;
    [this.running, this.waiting] = [job, undefined];
    this.watcher?.begin(() => {
      this.abort(STOPPED);
    });
    void this.send(job);
  }

  private async send(job: Job | undefined): Promise<void> {
    const module = await solver;
    if (!job || job !== this.running) return;
    this.worker ??= this.spawn();
    this.worker.postMessage({ module, request: job.request } satisfies ToWorker);
  }

  private spawn(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data }: MessageEvent<FromWorker>) => {
      if (worker !== this.worker) return;
      if ("progress" in data) this.watcher?.progress(data.progress);
      else if ("reply" in data) this.finish(JSON.parse(data.reply) as Outcome<never>);
      else {
        const message = "not known: the solver broke off, most likely for lack of memory";
        this.abort({ message, notes: [data.crash] });
      }
    });
    worker.addEventListener("error", () => {
      if (worker !== this.worker) return;
      const job = this.running;
      this.dismiss();
      void retryAfter("its script did not arrive").then(() => this.send(job));
    });
    return worker;
  }

  private dismiss(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }

  private abort(problem: Problem): void {
    this.dismiss();
    this.finish({ problem });
  }

  private finish(outcome: Outcome<never>): void {
    clearTimeout(this.grace);
    this.running?.settle(outcome);
    this.grace = this.running = undefined;
    this.watcher?.end();
    this.startNext();
  }
}
