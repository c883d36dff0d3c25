// The editor for rules, with colours and with mistakes marked in place.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

import type { Place, Problem } from "./protocol";

const KEYWORDS = new Set(
  `piles pile param memory players given move leave take add split octal code last wins loses draws reaching
  minimize maximize minimise maximise until from to once may unequal per heap for in if where score by both
  each all any and or not iff xor then else`.split(/\s+/),
);

/** Only for colours: the solver's own parser finds the mistakes. */
const language = StreamLanguage.define({
  languageData: { commentTokens: { line: "#" } },
  token(stream) {
    if (stream.match(/#.*/)) return "comment";
    if (stream.match(/\d[\d_]*(\.\d+|e\d+)?/)) return "number";
    if (stream.match(/[\p{L}_][\p{L}\p{N}_]*/u))
      return KEYWORDS.has(stream.current().toLowerCase()) ? "keyword" : null;
    stream.next();
    return null;
  },
});

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;

  constructor(parent: Element, onEdit: (text: string) => void) {
    this.extensions = [
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      lineNumbers(),
      language,
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      placeholder("take 1 or 4"),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Rules" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) onEdit(update.state.doc.toString());
      }),
    ];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  /** Other text is another game, and starts its own history of edits. */
  set text(doc: string) {
    if (doc !== this.view.state.doc.toString())
      this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
  }

  /** An edit as the user might have made it, which can be undone. */
  replace([from, to]: Place, insert: string): void {
    this.view.dispatch({ changes: { from, to, insert }, selection: { anchor: from + insert.length } });
    this.view.focus();
  }

  mark(problems: Problem[]): void {
    const diagnostics = problems.flatMap(({ inRules, message, notes, severity }) =>
      inRules
        ? [
            {
              from: inRules[0],
              to: inRules[1],
              severity: severity ?? "error",
              message: [message, ...notes].join("\n"),
            },
          ]
        : [],
    );
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }
}
