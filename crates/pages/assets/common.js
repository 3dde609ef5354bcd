// What every page of the table needs: finding elements, calling the API, and saying what went wrong.

import { call, seatLinks } from "./link.js";

const PATIENCE_MS = 12_000;
const READING_MS = 5000;

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * Listens on the whole page, so that it goes on working for parts that are replaced.
 * @param {string} event
 * @param {string} selector
 * @param {(element: HTMLElement, event: Event) => unknown} act
 */
export function on(event, selector, act) {
  /** @param {Event} heard */
  const listener = async (heard) => {
    const element = heard.target instanceof Element && heard.target.closest(selector);
    if (!(element instanceof HTMLElement)) return;
    if (event === "submit") heard.preventDefault();
    try {
      await act(element, heard);
    } catch (fault) {
      if (fault instanceof Refusal && fault.notice) notify(fault.notice);
      else complain(wordsOf(fault));
    }
  };
  document.addEventListener(event, listener, { capture: event === "toggle" });
}

seatLinks(document);

on("click", "[data-reload]", () => location.reload());

on("click", "[data-download]", (button) => save(`/api/${button.dataset.download}`));

/** @param {string} path Its answer is a file, which is downloaded. */
export async function save(path) {
  const response = await ask(path);
  const download = response.headers.get("content-disposition")?.split("filename=")[1];
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Puts a value at a JSON pointer, and makes the objects and lists on the way there.
 * @param {any} within
 * @param {string[]} path
 * @param {unknown} value
 */
function put(within, [key, ...rest], value) {
  if (rest.length) put((within[key] ??= rest[0] === "0" ? [] : {}), rest, value);
  else within[key] = value;
}

/**
 * A message, with a form's fields put into its request. Each is named by its JSON pointer, and those of one name are
 * joined. The pointer `/` gives JSON for the request itself.
 * @param {string} json
 * @param {HTMLElement} form
 * @param {HTMLButtonElement} [pressed] If it has a name, its value takes the place of that field's.
 */
export function filled(json, form, pressed) {
  const [message, values] = [JSON.parse(json), new Map()];
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]:not(button)"))) {
    if (field.type === "checkbox") values.set(field.name, field.checked);
    else if (field.type !== "radio" || field.checked)
      values.set(field.name, (values.get(field.name) ?? "") + field.value.trim());
  }
  if (pressed?.name) values.set(pressed.name, pressed.value);
  for (const [name, value] of values) {
    const path = name.split("/").map((/** @type {string} */ key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    if (name === "/") Object.assign(message.request, JSON.parse(value));
    else if (value) put(message.request, path.slice(1), value);
  }
  return message;
}

/** The server's own "no", as opposed to a lost connection. */
export class Refusal extends Error {
  /** The same as a piece of page, with its mends as buttons. */
  notice = "";
  status = 0;
}

/** The status of a request that its sender has stopped. */
export const STOPPED = 499;

/** @param {unknown} fault */
export const wordsOf = (fault) =>
  fault instanceof Refusal ? fault.message : "The table cannot be reached just now, so nothing was done.";

/** @param {string} message An empty one clears the notice. */
export function complain(message) {
  const complaint = Object.assign(document.createElement("p"), { className: "complaint", textContent: message });
  notify(message && complaint.outerHTML);
}

let noticedAt = 0;

/** @param {string} html An answer or a refusal. It stands in the open dialog, if there is one. */
export function notify(html) {
  const shown = document.querySelector("dialog[open] .notice") ?? document.querySelector("#notice");
  for (const notice of document.querySelectorAll(".notice")) notice.innerHTML = notice === shown ? html : "";
  noticedAt = Date.now();
  // On a narrow screen, the button that was pressed may be far from here.
  if (html) shown?.scrollIntoView({ block: "nearest" });
}

/** Takes a complaint away once it has been read, since its cause may be gone. */
export function outdateComplaint() {
  const complaint = document.querySelector(".notice > .complaint");
  setTimeout(() => complaint?.matches(":focus-within") || complaint?.remove(), noticedAt + READING_MS - Date.now());
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function ask(path, options) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  const response = await call(path, { signal: patience.signal, ...options }).finally(() => clearTimeout(timer));
  if (response.ok) return response;
  if (response.status > 500) throw new Error("a proxy could not reach the table");
  const refusal = await response.json().catch(() => null);
  const message = refusal?.error?.message ?? "the table refused that";
  const sentence = `${message.slice(0, 1).toUpperCase()}${message.slice(1)}`;
  throw Object.assign(new Refusal(sentence), { notice: refusal?.notice ?? "", status: response.status });
}

/**
 * @param {string} path Under the page's API.
 * @param {unknown} body
 */
export async function post(path, body) {
  return (await ask(`/api/${path}?html`, { method: "POST", body: JSON.stringify(body) })).json();
}

/**
 * Sends a file to be imported, however long that takes.
 * @param {File} file
 * @param {Record<string, string>} choices
 */
export function upload(file, choices) {
  const query = new URLSearchParams({ name: file.name, html: "", ...choices });
  return ask(`/api/import?${query}`, { method: "POST", body: file, signal: null });
}

/**
 * Runs `task` one at a time. Calls that come while it runs are answered by one more run.
 * @param {() => Promise<unknown>} task
 * @returns {() => Promise<void>} It settles once no run is left to make.
 */
export function coalesced(task) {
  /** @type {Promise<void> | undefined} */
  let running;
  let isWanted = false;
  async function run() {
    while (isWanted) {
      isWanted = false;
      await task().catch(() => undefined);
    }
    running = undefined;
  }
  return () => {
    isWanted = true;
    return (running ??= run());
  };
}
