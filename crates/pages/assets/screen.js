// The game master's screen.

import { follow } from "./card.js";
import { coalesced, complain, filled, find, on, post } from "./common.js";
import "./import.js";
import { GAME_MASTER, goTo, kept, pageAddress, token as own } from "./link.js";
import { listen } from "./log.js";
import { fetchPart, refresh, refreshOn } from "./parts.js";
import { redraw, redrawEach } from "./redraw.js";
import "./sheet.js";

kept.set(GAME_MASTER, own);

const watch = coalesced(async () => redrawEach(await fetchPart("in-play")));

const hangUp = listen(() => [watch(), follow(), refresh()], {
  seats: () => refreshOn("seats"),
  withheld: watch,
  copied: watch,
  trouble: (data) => complain(JSON.parse(data).message),
});

on("click", "[data-seat]", async (control) => {
  const change = JSON.parse(control.dataset.seat ?? "");
  // The old link's stream is about to be told to reload, which would lose the new one.
  if (change.do === "renew-own") hangUp();
  const { token } = await post("seats", change);
  if (change.do === "renew-own") goTo(pageAddress("", token));
});

on("click", "[data-steer]", async (button) => {
  await post("program", JSON.parse(button.dataset.steer ?? ""));
  await refresh();
});

const preview = coalesced(async () => {
  const form = find("form[data-previews]", HTMLElement);
  const { request } = filled(form.dataset.send ?? "", form);
  const answer = await post("command", { request: { ...request, preview: true } }).catch((refusal) => refusal);
  redraw(find(`#${form.dataset.previews}`, HTMLElement), answer.preview ?? answer.notice ?? "");
});
on("input", "form[data-previews]", preview);

// Following a link must not take the screen away.
on("click", ".reply a, #card a", (link) => link.setAttribute("target", "_blank"));
on("click", ".dismiss", () => complain(""));

const menu = find("#time", HTMLDetailsElement);
document.addEventListener("pointerdown", ({ target }) => {
  if (!menu.contains(/** @type {Node} */ (target))) menu.open = false;
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && (menu.open = false));
