// A player's page.

import { find, outdateComplaint } from "./common.js";
import { kept } from "./link.js";
import { listen } from "./log.js";
import { refresh, refreshOn } from "./parts.js";
import { redrawEach } from "./redraw.js";
import "./sheet.js";

const hand = find("#hand", HTMLInputElement);
hand.checked = kept.get("real-dice") === "true";
hand.addEventListener("change", () => kept.set("real-dice", String(hand.checked)));

listen(refresh, {
  view(html) {
    redrawEach(html);
    outdateComplaint();
    refreshOn("view");
  },
});
