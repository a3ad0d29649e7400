// The service worker, which keeps one whole build. The build writes `BUILD` above this: its folder, and its files.
/* global BUILD */

const { scope } = self.registration;
const CACHE = `${scope} ${BUILD.folder}`;
const PATIENCE_MS = 1500; // For the network, when the document is here too.

const placeOf = (name) => `${scope}${BUILD.folder}/${name}`;

// What every start needs is unpacked now, once.
async function keepUnpacked(cache, name) {
  const response = await fetch(placeOf(name));
  if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
  const content = new Response(response.body.pipeThrough(new DecompressionStream("gzip")));
  await cache.put(placeOf(name.replace(/\.pack$/, "")), new Response(await content.arrayBuffer()));
}

async function keepAll() {
  const cache = await caches.open(CACHE);
  await cache.addAll(BUILD.files.filter((name) => !BUILD.starting.includes(name)).map(placeOf));
  await Promise.all(BUILD.starting.map((name) => keepUnpacked(cache, name)));
  await cache.addAll(BUILD.documents.map((name) => new Request(scope + name, { cache: "no-cache" })));
  await self.skipWaiting();
}

async function dropOthers() {
  const others = (await caches.keys()).filter((name) => name.startsWith(`${scope} `) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
  await self.clients.claim();
}

const kept = (address) => caches.match(address, { cacheName: CACHE, ignoreVary: true });

// From the network if it answers, so that a new build shows at once.
async function freshDocument(address) {
  const fresh = fetch(address, { cache: "no-cache" });
  const late = new Promise((giveUp) => setTimeout(giveUp, PATIENCE_MS));
  const answer = await Promise.race([fresh, late]).catch(() => {});
  if (answer?.ok && !answer.redirected) return answer;
  return (await kept(address)) ?? fetch(address, { redirect: "manual" });
}

self.addEventListener("install", (event) => event.waitUntil(keepAll()));
self.addEventListener("activate", (event) => event.waitUntil(dropOthers()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const name = request.url.slice(scope.length).replace(/[?#].*/, "").replace(/index\.html$/, "");
  const document = [name, `${name}/`].find((one) => BUILD.documents.includes(one));
  if (!request.url.startsWith(scope)) return;
  if (document !== undefined) event.respondWith(freshDocument(scope + document));
  else if (name.startsWith(BUILD.folder)) event.respondWith(kept(request).then((found) => found ?? fetch(request)));
});
