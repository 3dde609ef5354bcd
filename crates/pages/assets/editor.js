// A house rule's editor. It acts as the game master whose screen was last open in this browser, so that no rule's
// address holds a link's secret.

import { Refusal, ask, coalesced, complain, find, on, wordsOf } from "./common.js";
import { HAS_LINKS } from "./host.js";
import { GAME_MASTER, kept } from "./link.js";
import { redrawEach } from "./redraw.js";

const RETRY_MS = 1500;

/** The campaign that the editor was opened for. */
let campaign = "";

/**
 * @param {object} request
 * @param {string} [tap]
 */
async function send(request, tap) {
  const token = kept.get(GAME_MASTER);
  if (HAS_LINKS && !token)
    throw new Refusal("Only the game master changes rules. If that is you, open your screen in this browser first.");
  const options = {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify({ request, tap }),
  };
  return (await ask(`/api/command?html&campaign=${campaign}`, options)).json();
}

/**
 * @param {HTMLElement} section
 * @param {() => Record<string, string>} inputs Those of the page's form.
 */
export function edit(section, inputs) {
  const [editor, rule] = [find("#editor", HTMLElement), section.dataset.rule];
  /** @type {Map<string | undefined, string>} What has been typed for each piece, and not saved. */
  const drafts = new Map();
  const typed = () => find("#typed", HTMLTextAreaElement).value;
  const opened = () => find("#change", HTMLElement).dataset;
  const asked = () => ({ rule, piece: opened().piece, text: typed(), inputs: inputs() });

  /** @param {string} [piece] */
  async function open(piece) {
    campaign = "";
    const answer = await send({ do: "try-change", rule, piece, text: drafts.get(piece), inputs: inputs() });
    [campaign, editor.innerHTML, editor.ariaBusy] = [answer.campaign, answer.editor, null];
    complain("");
    // The server has chosen the piece, and a text for it may have been typed before.
    if (!piece && drafts.has(opened().piece)) await open(opened().piece);
  }

  const follow = coalesced(async () => {
    if (!editor.firstChild) return;
    const request = JSON.stringify(asked());
    try {
      const { pieces } = await send({ do: "try-change", ...asked() });
      if (request !== JSON.stringify(asked())) return;
      redrawEach(pieces);
      editor.ariaBusy = null;
      complain("");
    } catch (fault) {
      complain(wordsOf(fault));
      if (!(fault instanceof Refusal)) setTimeout(follow, RETRY_MS);
    }
  });

  /** @param {string} text */
  async function save(text) {
    if (section.ariaBusy) return;
    section.ariaBusy = "true";
    await send({ do: "change-rule", ...asked(), text, replaces: opened().ours }).finally(
      () => (section.ariaBusy = null),
    );
    drafts.delete(opened().piece);
    const saved = await send({ do: "try-change", rule }).catch(() => null);
    location.assign(saved ? `rules/${saved.rule}/${location.search}` : "./");
  }

  on("click", "[data-change]", async (button) => {
    section.scrollIntoView();
    await open(button.dataset.change || undefined);
    find("#typed", HTMLElement).focus({ preventScroll: true });
  });
  on("change", "#piece", async (list) => {
    const chosen = /** @type {HTMLSelectElement} */ (list);
    await open(chosen.value).finally(() => (chosen.value = opened().piece ?? ""));
    find("#piece", HTMLElement).focus();
  });
  on("input", "#typed, #inputs", (changed) => {
    if (changed.id === "typed") {
      drafts.set(opened().piece, typed());
      find("#marked", HTMLElement).textContent = `${typed()}\n`;
    }
    editor.ariaBusy = "true";
    return follow();
  });
  on("submit", "#change", () => save(typed()));
  on("click", "#give-back", () => save(""));
  on("click", "#leave", () => editor.replaceChildren());
  window.addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());

  for (const button of document.querySelectorAll("[data-change]"))
    if (!HAS_LINKS || kept.get(GAME_MASTER)) button.removeAttribute("hidden");
}
