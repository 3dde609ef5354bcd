// Sends what buttons and forms stand for: each once, in order, and never late.

import { Refusal, complain, filled, find, notify, on, post } from "./common.js";
import { closeKeypad, isKeypadOpen, nextFaces } from "./keypad.js";
import { tableTime } from "./link.js";
import { close, open } from "./parts.js";

/** @typedef {{ line?: string, request?: any, faces?: number[], purpose?: string }} Message */

/** The same message this soon after is the same tap. */
const SAME_TAP_MS = 700;
/** How long a message is sent again for while no answer comes. The table refuses it soon after that. */
const RETRY_SECONDS = 6;
const EXPIRY_SECONDS = 10;

export const offline = find("#offline", HTMLElement);
/** The messages that are under way, or only just pressed. */
const pressed = new Set();
/** The last message in line. It gives whether the connection held. */
let queue = Promise.resolve(true);
let waiting = 0;

/**
 * The tap makes it safe to send again when no answer came.
 * @param {Message & { tap: string }} message
 */
async function insist(message) {
  const [expires, last] = [tableTime() + EXPIRY_SECONDS, Date.now() + RETRY_SECONDS * 1000];
  for (;;) {
    try {
      return await post("command", { ...message, expires });
    } catch (fault) {
      if (fault instanceof Refusal) throw fault;
      await new Promise((rested) => setTimeout(rested, 500));
      if (Date.now() > last || !offline.hidden)
        throw new Lost("No answer came. If it got through, the log will show it.");
    }
  }
}

class Lost extends Refusal {}

/**
 * @param {Message} message
 * @param {boolean} byHand
 */
async function deliver(message, byHand) {
  const tap = crypto.getRandomValues(new Uint32Array(4)).join("-");
  let faces = message.faces ?? (byHand ? [] : undefined);
  try {
    for (let turn = 0; ; turn += 1) {
      const answer = await insist({ ...message, tap, faces });
      if (!answer.owed) return answer;
      faces = turn && !isKeypadOpen() ? undefined : await nextFaces(answer.owed);
      if (!faces) return undefined;
    }
  } finally {
    closeKeypad();
  }
}

/**
 * Sends a message after all that were sent before it. If the connection fails one, those behind it are not sent.
 * @param {Message} message
 * @returns {Promise<any>} The answer, or nothing if the dice were put down.
 */
export function inTurn(message, byHand = false) {
  const answer = (waiting ? queue : Promise.resolve(true)).then((hasHeld) => {
    if (!hasHeld || !offline.hidden) throw new Lost("There is no connection to the table, so nothing was sent.");
    return deliver(message, byHand);
  });
  waiting += 1;
  queue = answer.then(
    () => true,
    (fault) => !(fault instanceof Lost),
  );
  return answer.finally(() => (waiting -= 1));
}

/**
 * @param {Message} message
 * @param {HTMLElement} control The button, which shows that it is on its way.
 * @param {boolean} byHand
 * @returns {Promise<any>} The answer; nothing for a second press, or if the dice were put down.
 */
export async function send(message, control, byHand) {
  const key = control.closest("[data-repeats]") ? Symbol() : JSON.stringify(message);
  if (pressed.has(key)) return undefined;
  const until = Date.now() + SAME_TAP_MS;
  pressed.add(key);
  control.ariaBusy = "true";
  if (!control.closest(".notice")) complain("");
  try {
    const answer = await inTurn(message, byHand);
    if (answer) notify(answer.notice ?? "");
    if (answer?.open) await open(answer.open);
    return answer;
  } finally {
    control.ariaBusy = null;
    setTimeout(() => pressed.delete(key), until - Date.now());
  }
}

/**
 * @param {HTMLElement} source A button or a form.
 * @param {Message} message
 * @param {HTMLElement} button
 */
async function sendFrom(source, message, button = source) {
  const hasRealDice = document.querySelector("#hand:checked") && !source.hasAttribute("data-blind");
  const answer = await send(message, button, Boolean(hasRealDice) || source.hasAttribute("data-by-hand"));
  if (answer && !answer.open && source.hasAttribute("data-closes")) close();
  // A mend that repeats the refused command has now done what the command bar still holds.
  if (answer && source.hasAttribute("data-again")) document.dispatchEvent(new Event("mended"));
}

on("click", "button[data-send]", (button) => sendFrom(button, JSON.parse(button.dataset.send ?? "")));
on("submit", "form[data-send]", (form, event) => {
  const button = /** @type {HTMLButtonElement} */ (/** @type {SubmitEvent} */ (event).submitter ?? undefined);
  return sendFrom(form, filled(form.dataset.send ?? "", form, button), button);
});
on("change", "form[data-on-change]", (form) =>
  inTurn(filled(form.dataset.send ?? "", form)).catch((fault) => {
    /** @type {HTMLFormElement} */ (form).reset();
    throw fault;
  }),
);
