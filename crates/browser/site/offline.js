// The service worker. It keeps one whole version of the site, and answers from that alone.

/** @type {{ version: string, files: Record<string, string> }} The build puts in each file and its hash. */
const { version, files } = JSON.parse("{}");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const root = worker.registration.scope;
const name = `rollbook ${root} ${version}`;
/** It can become any page, that of a table's own rule too. */
const SHELL = "table/index.html";
const PAGE = /^(index\.html|(table|dice|rules)(\/.*)?)?$/;

async function install() {
  // A hash refuses a file of another version, which a host may serve while it is being updated.
  const requests = Object.entries(files).map(([file, integrity]) => {
    return new Request(root + file, { integrity, cache: file.includes(version) ? "default" : "no-cache" });
  });
  await (await caches.open(name)).addAll(requests);
}

async function activate() {
  const older = (await caches.keys()).filter((own) => own.startsWith(`rollbook ${root} `) && own !== name);
  await Promise.all(older.map((own) => caches.delete(own)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const isPage = request.mode === "navigate" && PAGE.test(request.url.split(/[?#]/)[0].slice(root.length));
  const kept = await caches.match(isPage ? root + SHELL : request, { cacheName: name, ignoreVary: true });
  if (!kept || !isPage) return kept ?? fetch(request);
  const page = (await kept.text()).replace('<base href="../">', () => `<base href="${root}">`);
  return new Response(page, { headers: { "content-type": "text/html; charset=utf-8" } });
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener(
  "fetch",
  (event) => event.request.url.startsWith(root) && event.respondWith(answer(event.request)),
);
