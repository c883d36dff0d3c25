// Hands the user a text or a picture, by the clipboard or as a file.

import { make } from "./dom";

const NOTICE_MS = 2000;
/** A PNG has so many pixels for each of the picture's, for sharp screens. */
const SHARPNESS = 2;

/** The button says how it went: `otherwise` if the browser refuses. */
export async function copy(
  content: string | Promise<Blob>,
  button: HTMLElement,
  otherwise: string,
): Promise<void> {
  const label = (button.dataset.label ??= button.textContent);
  try {
    if (typeof content === "string") await navigator.clipboard.writeText(content);
    else await navigator.clipboard.write([new ClipboardItem({ "image/png": content })]);
    button.textContent = "Copied";
  } catch {
    button.textContent = otherwise;
  }
  setTimeout(() => (button.textContent = label), NOTICE_MS);
}

export function download(name: string, content: string | Blob): void {
  const link = make("a", "");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.click();
  // No event says when the browser has read it.
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, 60_000);
}

/** The browser draws it, with its own fonts, so the solver need not carry any. */
export async function asPng(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(SHARPNESS * image.width, SHARPNESS * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
