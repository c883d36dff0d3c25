// Adds the manual to the site, as pages of its own, so that the playground can link to it with no other host.

import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";

import { Marked, type Token } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import type { Plugin } from "vite";

const ROOT = join(import.meta.dirname, "..");
const STYLE = `:root { color-scheme: light dark }
body { max-width: 860px; margin: 0 auto; padding: 16px; font: 16px/1.55 system-ui, sans-serif }
pre, table { display: block; overflow-x: auto }
pre { padding: 10px; border-radius: 7px; background: #8882 }
table { border-collapse: collapse }
th, td { padding: 4px 10px; border: 1px solid #8886; text-align: left; vertical-align: top }
img { max-width: 100% }`;

/** Where a file of the repository goes among the manual's. */
function placeOf(file: string): string {
  return file === "README.md" ? "index.html" : file.replace(/^docs\//, "").replace(/\.md$/, ".html");
}

/** `carry` gets each file that the page links to. */
function page(file: string, carry: (file: string) => void): string {
  const walkTokens = (token: Token) => {
    if (token.type !== "link" && token.type !== "image") return;
    const [path = "", fragment] = (token.href as string).split("#");
    if (!path || path.includes(":")) return;
    const target = posix.join(posix.dirname(file), path);
    carry(target);
    token.href = placeOf(target) + (fragment ? `#${fragment}` : "");
  };
  const body = new Marked(gfmHeadingId(), { walkTokens }).parse(readFileSync(join(ROOT, file), "utf8"), {
    async: false,
  });
  const title = /<h1[^>]*>([^<]*)/.exec(body)?.[1] ?? "pilewise";
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>${title}</title><link rel="icon" href="../icon.svg"><style>${STYLE}</style>
<nav><a href="../index.html">Playground</a> · <a href="index.html#manual">Contents</a></nav>${body}</html>`;
}

export function manual(): Plugin {
  return {
    name: "manual",
    generateBundle() {
      const pages = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
      const files = new Set(["README.md", ...pages.map((name) => `docs/${name}`)]);
      for (const file of files) {
        const source = file.endsWith(".md")
          ? page(file, (other) => files.add(other))
          : readFileSync(join(ROOT, file));
        this.emitFile({ type: "asset", fileName: `manual/${placeOf(file)}`, source });
      }
    },
  };
}
