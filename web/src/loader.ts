// Fetches the solver, says so, and offers a retry if that fails.

import { XzReadableStream } from "xz-decompress";

import wasmUrl from "../generated/packed.wasm?url";
import { button, find, make, problemBox } from "./dom";

const banner = find("#loading", HTMLElement);
let retried: Promise<void> | undefined;

/** Shows the failure, and waits until the user asks for another try. */
export function retryAfter(reason: string): Promise<void> {
  return (retried ??= new Promise((go) => {
    const box = problemBox({ message: "the solver could not be loaded", notes: [reason] });
    box.append(
      button("", "Retry", () => {
        retried = undefined;
        banner.replaceChildren();
        go();
      }),
    );
    banner.replaceChildren(box);
  }));
}

/** See `.bindgen` for how the solver is packed. */
async function unpacked(bytes: ArrayBuffer): Promise<WebAssembly.Module> {
  const packed = new Blob(WebAssembly.Module.customSections(await WebAssembly.compile(bytes), "xz"));
  return WebAssembly.compile(await new Response(new XzReadableStream(packed.stream())).arrayBuffer());
}

async function load(): Promise<WebAssembly.Module> {
  for (let cache: RequestCache = "default"; ; cache = "reload") {
    banner.replaceChildren(make("p", "status note", make("progress", ""), "Loading the solver…"));
    try {
      const response = await fetch(wasmUrl, { cache });
      if (!response.ok) throw new Error(`status ${String(response.status)}`);
      const module = await unpacked(await response.arrayBuffer());
      banner.replaceChildren();
      return module;
    } catch (error) {
      await retryAfter(String(error));
    }
  }
}

export const solver = load();
