// Draws the whole page from the state, whenever that changes or the solver has replied.

import { AskPanel } from "./panels/ask";
import { ExplainPanel } from "./panels/explain";
import { LinkPanel } from "./panels/link";
import { PicturePanel } from "./panels/picture";
import { PlayPanel } from "./panels/play";
import { RulesPanel } from "./panels/rules";
import { store } from "./store";

const link = new LinkPanel();
const rules = new RulesPanel();
const play = new PlayPanel();
const picture = new PicturePanel((piles) => {
  play.playFrom(piles);
});
const panels = [new AskPanel(), picture, new ExplainPanel(), play];

store.start(() => {
  link.draw();
  const standing = rules.draw();
  // A mistake that shows only in play is marked in the rules too.
  rules.mark(panels.flatMap((panel) => panel.draw(standing)).filter((problem) => problem !== undefined));
});
