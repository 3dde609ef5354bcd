// Asks for real dice, a face at a time.

import { find } from "./common.js";

/** @typedef {{ die: string, lowest: number, highest: number, after: number | null, exploded: boolean }} Die */
/** @typedef {Die & { faces: number[] }} Owed The next die, and the faces that count so far. */

/** A die with more faces than this has its face typed. */
const KEYS = 30;

const [dialog, keys] = [find("#keypad", HTMLDialogElement), find("#keypad-faces", HTMLFormElement)];
const back = find("#keypad-back", HTMLButtonElement);

/** @param {Owed} owed */
function keysFor({ lowest, highest }) {
  const key = (/** @type {string | number} */ label, value = label) =>
    Object.assign(document.createElement("button"), { value, textContent: label });
  if (highest - lowest < KEYS) return Array.from({ length: highest - lowest + 1 }, (_, place) => key(lowest + place));
  const typed = { type: "number", min: lowest, max: highest, required: true, ariaLabel: "The face" };
  return [Object.assign(document.createElement("input"), typed), key("Enter", "")];
}

/**
 * @param {Owed} owed
 * @returns {Promise<number[] | undefined>} The faces, with one more or one fewer. Nothing if the dice were put down.
 */
export function nextFaces(owed) {
  const { die, after, exploded, faces } = owed;
  const again = exploded ? `${after} explodes! Throw the ${die} again` : `Throw the ${die} again`;
  find("#keypad-title", HTMLElement).textContent = after === null ? `Throw the ${die}` : again;
  find("#keypad-so-far", HTMLElement).textContent = faces.length ? `So far: ${faces.join(", ")}` : "What does it show?";
  keys.replaceChildren(...keysFor(owed));
  [keys.inert, back.disabled] = [false, faces.length === 0];
  if (!dialog.open) dialog.showModal();
  find("input, button", HTMLElement, keys).focus();
  return new Promise((answer) => {
    const give = (/** @type {number[]} */ given) => {
      [keys.inert, back.disabled] = [true, true];
      answer(given);
    };
    keys.onsubmit = (event) => {
      event.preventDefault();
      give([...faces, Number(keys.querySelector("input")?.value ?? event.submitter?.getAttribute("value"))]);
    };
    back.onclick = () => give(faces.slice(0, -1));
    dialog.onclose = () => dialog.open || answer(undefined);
  });
}

export const isKeypadOpen = () => dialog.open;
export const closeKeypad = () => dialog.close();
