// The rules and the question, kept in the address's fragment, which a browser sends to no server.

export interface Shared {
  rules: string;
  question: string;
}

export function readLink(): Shared | null {
  const fields = new URLSearchParams(location.hash.slice(1));
  const rules = fields.get("rules");
  return rules === null ? null : { rules, question: fields.get("question") ?? "" };
}

export function writeLink(shared: Shared): void {
  history.replaceState(null, "", `#${new URLSearchParams({ ...shared }).toString()}`);
}
