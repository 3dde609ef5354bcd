// What every page of the table needs: finding elements, calling the API, and saying what went wrong.

import { call, goTo, pageAddress } from "./link.js";

const PATIENCE_MS = 20_000;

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
      else complain(fault instanceof Refusal ? fault.message : "the table cannot be reached just now");
    }
  };
  document.addEventListener(event, listener, { capture: event === "toggle" });
}

on("click", "a[data-page]", (link, event) => {
  event.preventDefault();
  goTo(pageAddress(link.getAttribute("href") ?? ""));
});

on("click", "[data-reload]", () => location.reload());

on("click", "[data-download]", async (button) => {
  const response = await ask(`/api/${button.dataset.download}`);
  const download = response.headers.get("content-disposition")?.split("filename=")[1];
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});

/** The server's own "no", as opposed to a lost connection. */
export class Refusal extends Error {
  /** The same as a piece of page, with its mends as buttons. */
  notice = "";
}

/**
 * @param {string} tag
 * @param {string} text Backticks mark what is typed.
 * @param {string} [className]
 */
export function prose(tag, text, className = "") {
  const made = Object.assign(document.createElement(tag), { className });
  const code = (/** @type {string} */ piece) => Object.assign(document.createElement("code"), { textContent: piece });
  made.append(...text.split("`").map((piece, place) => (place % 2 ? code(piece) : piece)));
  return made;
}

/** @param {string} message An empty one clears the notice. */
export function complain(message) {
  const sentence = `${message.slice(0, 1).toUpperCase()}${message.slice(1)}`;
  notify(message ? prose("p", sentence, "complaint").outerHTML : "");
}

/** @param {string} html An answer or a refusal. */
export function notify(html) {
  const notice = document.querySelector("#notice");
  if (!notice) return;
  notice.innerHTML = html;
  // On a narrow screen, the button that was pressed may be far from here.
  if (html) notice.scrollIntoView({ block: "nearest" });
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
  throw Object.assign(new Refusal(message), { notice: refusal?.notice ?? "" });
}

/**
 * @param {string} path Under the page's API.
 * @param {unknown} body
 */
export async function post(path, body) {
  return (await ask(`/api/${path}`, { method: "POST", body: JSON.stringify(body) })).json();
}

/**
 * Sends a file to be imported, however long that takes.
 * @param {File} file
 * @param {Record<string, string>} choices
 */
export function upload(file, choices) {
  const query = new URLSearchParams({ name: file.name, ...choices });
  return ask(`/api/import?${query}`, { method: "POST", body: file, signal: null });
}

/**
 * Replaces a part of the page with the server's HTML. Unfolded sections, the focus and what is being typed stay.
 * @param {Element} part
 * @param {string} html
 */
export function swap(part, html) {
  const folds = () => [...part.querySelectorAll("details")].filter((fold) => fold.dataset.fold);
  const open = new Set(folds().flatMap((fold) => (fold.open ? [fold.dataset.fold] : [])));
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  const marks = ["id", "data-field", "data-pick", "data-part", "data-send", "name"].flatMap((name) => {
    const mark = focused?.getAttribute(name);
    return mark ? [`[${name}="${CSS.escape(mark)}"]`] : [];
  });
  part.innerHTML = html;
  for (const fold of folds()) fold.open ||= open.has(fold.dataset.fold);
  const again = marks.length ? part.querySelector(marks.join("")) : null;
  if (!(again instanceof HTMLElement)) return;
  if (
    again instanceof HTMLInputElement &&
    focused instanceof HTMLInputElement &&
    focused.value !== focused.defaultValue
  ) {
    again.value = focused.value;
  }
  again.focus({ preventScroll: true });
}

/**
 * Runs `task` one at a time. Calls that come while it runs are answered by one more run.
 * @param {() => Promise<unknown>} task
 */
export function coalesced(task) {
  let [running, wanted] = [false, false];
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await task().catch(() => undefined);
      await new Promise((rested) => setTimeout(rested, 60));
    }
    running = false;
  };
}
