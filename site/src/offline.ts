// The service worker. It caches one complete build, so that Pare works offline.
// Every file except index.html has a content hash in its name, so a page can
// load only the files of its own build.
export {};
declare const self: ServiceWorkerGlobalScope;

// Several sites may share an origin, so the cache's name includes the scope.
const cachePrefix = `pare ${self.registration.scope} `;
const currentCacheName = cachePrefix + SITE_VERSION;
const indexURL = new URL("index.html", self.registration.scope).href;

/** Caches the build atomically. Integrity checks reject a partially deployed one. */
async function cacheBuild(): Promise<void> {
  const requests = Object.entries(SITE_FILES).map(([name, integrity]) =>
    // Hosts may rewrite index.html, so it is verified by its SITE_VERSION and not by a hash.
    name === "index.html" ? new Request(name, { cache: "reload" }) : new Request(name, { integrity }),
  );
  const cache = await caches.open(currentCacheName);
  try {
    await cache.addAll(requests);
    const html = (await (await cache.match(indexURL))?.text()) ?? "";
    if (!html.includes(SITE_VERSION)) throw new Error("index.html is from another build");
  } catch (error) {
    await caches.delete(currentCacheName);
    throw error;
  }
  await self.skipWaiting();
}

/** Deletes all cached builds except this one and its predecessor, which open tabs may still use. */
async function deleteOldCaches(): Promise<void> {
  const oldCacheNames = (await caches.keys()).filter((name) => name.startsWith(cachePrefix) && name !== currentCacheName);
  await Promise.all(oldCacheNames.slice(0, -1).map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function serveRequest(request: Request): Promise<Response> {
  const url = new URL(request.url);
  const resourceURL = url.origin + url.pathname;
  if (resourceURL !== indexURL && resourceURL !== self.registration.scope) return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
  const cachedResponse = await caches.match(indexURL, { cacheName: currentCacheName, ignoreVary: true });
  // The response is copied, because browsers reject a cached navigation response that was redirected.
  return cachedResponse ? new Response(cachedResponse.body, { headers: cachedResponse.headers }) : fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(cacheBuild()));
self.addEventListener("activate", (event) => event.waitUntil(deleteOldCaches()));
self.addEventListener("fetch", (event) => {
  // Requests in "same-origin" mode are for the host's own files, which hosted.ts caches.
  const { method, mode, url } = event.request;
  if (method === "GET" && mode !== "same-origin" && url.startsWith(self.registration.scope)) event.respondWith(serveRequest(event.request));
});
