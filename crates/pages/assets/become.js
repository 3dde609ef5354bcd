// Makes this page into one that a script has fetched.

import { seatLinks } from "./link.js";

/** @param {string | null} address An asset of the same version as this script. */
const beside = (address) => new URL(address?.split("/").pop() ?? "", import.meta.url).href;

/**
 * @param {string} html
 * @param {(body: HTMLElement) => void} [place] Puts the new body in the old one's place.
 */
export async function become(html, place = (body) => document.body.replaceWith(body)) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const have = [...document.styleSheets].map((sheet) => sheet.href);
  const styles = [...page.querySelectorAll("link[rel=stylesheet]")]
    .map((link) => beside(link.getAttribute("href")))
    .filter((href) => !have.includes(href))
    .map((href) => Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  const loaded = styles.map(
    (link) => new Promise((done) => ["load", "error"].forEach((end) => link.addEventListener(end, done))),
  );
  document.head.append(...styles);
  await Promise.all(loaded);
  const script = page.querySelector("script")?.getAttribute("src");
  document.title = page.title;
  place(page.body);
  seatLinks(document);
  if (script) await import(beside(script));
}
