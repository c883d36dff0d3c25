// Runs the solver, off the page's thread.

import { initSync, Workbench } from "../generated/pilewise";
import type { FromWorker, ToWorker } from "./protocol";

const send = (message: FromWorker) => {
  postMessage(message);
};
let workbench: Workbench | undefined;

Object.assign(globalThis, {
  reportProgress(task: string, done: number, total: number | undefined) {
    send({ progress: { task, done, total } });
  },
});

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  try {
    initSync({ module: data.module });
    workbench ??= new Workbench();
    send({ reply: workbench.handle(data.request) });
  } catch (error) {
    send({ crash: String(error) });
  }
});
