// What the game master's screen and a player's phone share: commands, real dice, the live log and sheets.

import { Refusal, ask, complain, find, notify, on, post } from "./common.js";
import { follow } from "./events.js";

/** @typedef {{ die: string, lowest: number, highest: number, after: number | null, exploded: boolean }} Die */
/** @typedef {Die & { faces: number[] }} Owed The next die, and the faces that count so far. */
/** @typedef {{ line?: string, request?: any, faces?: number[], purpose?: string, usually?: unknown }} Command */

/** A second press this soon after an answer is the same tap. */
const DOUBLE_TAP_MS = 700;
const LOG_LENGTH = 200;

/** The commands that are under way, or only just done. */
const pressed = new Set();

/**
 * Sends a command once, however often it is pressed or has to be sent again.
 * @param {Command} command
 * @param {boolean} byHand
 * @returns {Promise<any>} The answer; nothing for a second press, or if the dice were put down.
 */
export async function send(command, byHand) {
  const key = JSON.stringify(command);
  if (pressed.has(key)) return undefined;
  pressed.add(key);
  complain("");
  let rest = 0;
  try {
    const tap = crypto.getRandomValues(new Uint32Array(4)).join("-");
    /** @type {number[] | undefined} */
    let faces = command.faces ?? (byHand ? [] : undefined);
    for (;;) {
      const answer = await insist({ ...command, tap, faces });
      if (!answer.owed) {
        rest = DOUBLE_TAP_MS;
        if (answer.notice) notify(answer.notice);
        return answer;
      }
      const face = await keypad(answer.owed);
      if (face === undefined) return undefined;
      faces = [...answer.owed.faces, face];
    }
  } finally {
    setTimeout(() => pressed.delete(key), rest);
  }
}

/**
 * The tap makes it safe to send again when no answer came.
 * @param {unknown} body
 */
async function insist(body) {
  for (let tries = 1; ; tries += 1) {
    try {
      return await post("command?html", body);
    } catch (fault) {
      if (fault instanceof Refusal || tries === 15) throw fault;
      await new Promise((rested) => setTimeout(rested, 1000));
    }
  }
}

/**
 * @param {Owed} owed
 * @returns {Promise<number | undefined>}
 */
function keypad({ die, lowest, highest, after, exploded, faces }) {
  const dialog = find("#keypad", HTMLDialogElement);
  const again = exploded ? `${after} explodes! Throw the ${die} again` : `Throw the ${die} again`;
  find("#keypad-title", HTMLElement).textContent = after === null ? `Throw the ${die}` : again;
  find("#keypad-so-far", HTMLElement).textContent = faces.length ? `So far: ${faces.join(", ")}` : "What does it show?";
  const key = (/** @type {number} */ face) =>
    Object.assign(document.createElement("button"), { value: face, textContent: face });
  const done = Object.assign(document.createElement("button"), { textContent: "Enter" });
  const typed = Object.assign(document.createElement("input"), {
    type: "number",
    min: lowest,
    max: highest,
    required: true,
  });
  typed.ariaLabel = "The face";
  typed.oninput = () => (done.value = typed.value);
  const keys =
    highest - lowest < 30
      ? Array.from({ length: highest - lowest + 1 }, (_, place) => key(lowest + place))
      : [typed, done];
  find("#keypad-faces", HTMLElement).replaceChildren(...keys);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answer) => {
    dialog.addEventListener("close", () => answer(dialog.returnValue ? Number(dialog.returnValue) : undefined), {
      once: true,
    });
  });
}

/**
 * Puts an entry at the top of the log, and strikes out or brings back those that it names.
 * @param {HTMLElement} log
 * @param {string} html
 */
function addEntry(log, html) {
  log.insertAdjacentHTML("afterbegin", html);
  const entry = find("li", HTMLElement, log);
  for (const [number, isVoid] of JSON.parse(entry.dataset.voids ?? "[]")) {
    log.querySelector(`#e${number}`)?.classList.toggle("undone", isVoid);
  }
  log.children[LOG_LENGTH]?.remove();
  return entry;
}

/**
 * Keeps the log live.
 * @param {(entry: HTMLElement) => void} onEntry
 * @param {Record<string, (data: string) => void>} others
 * @returns {() => void} Hangs up.
 */
export function listen(onEntry, others) {
  const [log, offline] = [find("#log", HTMLElement), find("#offline", HTMLElement)];
  return follow(Number(log.dataset.last), {
    ...others,
    pulse: () => (offline.hidden = true),
    offline: () => (offline.hidden = false),
    entry: (html) => onEntry(addEntry(log, html)),
  });
}

/**
 * @param {HTMLElement} control A button or a form.
 * @param {Command} command
 */
async function sendFrom(control, command) {
  const byHand = find("#hand", HTMLInputElement).checked && !control.hasAttribute("data-blind");
  const answer = await send(command, byHand);
  // A mend that repeats the refused command has now done what the command bar still holds.
  if (answer && control.hasAttribute("data-again")) document.dispatchEvent(new Event("mended"));
}

on("click", "button[data-send]", (button) => sendFrom(button, JSON.parse(button.dataset.send ?? "")));

/**
 * Puts a value at a JSON pointer, and makes the objects and lists on the way there.
 * @param {any} within
 * @param {string[]} path
 * @param {string | boolean} value
 */
function put(within, [key, ...rest], value) {
  if (rest.length) put((within[key] ??= rest[0] === "0" ? [] : {}), rest, value);
  else within[key] = value;
}

on("submit", "form[data-send]", (form) => {
  const command = JSON.parse(form.dataset.send ?? "");
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]"))) {
    const value = field.type === "checkbox" ? field.checked : field.value.trim();
    const path = field.name.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    if (value) put(command.request, path.slice(1), value);
  }
  return sendFrom(form, command);
});

/**
 * @param {HTMLElement} within
 * @param {string} field
 * @param {string} value
 */
function set(within, field, value) {
  const command = JSON.parse(within.closest("form")?.dataset.set ?? "");
  command.request.fields[field] = value;
  // Setting a field twice does no harm, and one that is changed and changed back must not be taken for a double tap.
  complain("");
  return post("command", command);
}

on("change", "[data-field]", (field) =>
  set(field, field.dataset.field ?? "", /** @type {HTMLInputElement} */ (field).value),
);

on("submit", "form.sheet", (form) => {
  const given = new FormData(/** @type {HTMLFormElement} */ (form));
  return (
    given.get("subject") && set(form, `${given.get("family")}.${given.get("subject")}`, String(given.get("value")))
  );
});

// A section that is costly to make is fetched when it is unfolded.
on("toggle", "details[data-part][open]", async (fold) => {
  const who = new URLSearchParams({ character: fold.dataset.character ?? "" });
  find("div", HTMLElement, fold).innerHTML = await (await ask(`/part/${fold.dataset.part}?${who}`)).text();
});
