// What is shared, as the fragment of an address, which a browser sends to no server.
//
// Version 1 has the fields `rules` and `question`. Version 2 opens with a `check` of all the others, so that a link that
// is cut anywhere is seen to be. It ends with `v`, since programs that pass links on may drop a final dot.

import { freshState, type Shared, type State } from "./state";

const CHECK = "check";
const PARAM = "set.";

/** FNV-1a, over the fields in their usual encoding. */
function checkOf(fields: URLSearchParams): string {
  const bytes = new TextEncoder().encode(fields.toString());
  const hash = bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/** What came with no check gets none, until the user vouches for it. */
export function fragmentOf({ rules, question, params, starter, guess, doubt }: State): string {
  const fields = new URLSearchParams({ rules, question: question ?? "" });
  for (const [name, value] of params) fields.append(PARAM + name, value);
  if (starter === "second") fields.append("starter", starter);
  if (guess) fields.append("guess", "1");
  if (doubt === "unchecked") return `#${fields.toString()}`;
  fields.append("v", "2");
  return `#${CHECK}=${checkOf(fields)}&${fields.toString()}`;
}

/** Whatever the fragment holds, whole or not. */
export function sharedBy(fragment: string): Shared {
  const fields = new URLSearchParams(fragment.slice(1));
  const params = [...fields].filter(([name]) => name.startsWith(PARAM));
  return {
    rules: (fields.get("rules") ?? "").replace(/\r\n?/g, "\n"),
    question: fields.get("question")?.trim() ? fields.get("question") : null,
    params: params.map(([name, value]) => [name.slice(PARAM.length), value]),
    starter: fields.get("starter") === "second" ? "second" : "first",
    guess: fields.has("guess"),
  };
}

/** A damaged link gives no rules, so nothing can be answered from it. */
export function stateOf(fragment: string): State {
  const fields = new URLSearchParams(fragment.slice(1));
  const check = fields.get(CHECK);
  fields.delete(CHECK);
  if (check === checkOf(fields)) return freshState(sharedBy(fragment));
  const isFirstVersion = check === null && fields.has("rules") && !fields.has("v");
  if (isFirstVersion) return { ...freshState(sharedBy(fragment)), doubt: "unchecked" };
  return { ...freshState({}), doubt: "damaged" };
}
