// Fetches the page of the seat whose link follows the `#`, and becomes it.

import { call, seatLinks } from "./link.js";

async function enter() {
  const response = await call(`/table${location.search}`).catch(() => null);
  if (!response || response.status > 500 || response.status === 429) return void setTimeout(enter, 1000);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const styles = [...page.querySelectorAll("link[rel=stylesheet]")].map((link) => document.importNode(link));
  const loaded = styles.map(
    (link) => new Promise((done) => ["load", "error"].forEach((end) => link.addEventListener(end, done))),
  );
  document.head.append(...styles);
  await Promise.all(loaded);
  const script = page.querySelector("script")?.getAttribute("src");
  document.title = page.title;
  document.body.replaceWith(page.body);
  seatLinks(document);
  if (script) await import(script);
}

enter();
