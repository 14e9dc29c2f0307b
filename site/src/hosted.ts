// Fetches the files that a host adds beside index.html. They have no content hash in their names, so they come from
// the network when it works, and otherwise from a copy in the Cache API.
import type { Download } from "./download";
import { decodeEmbeddedFile, isSingleFile } from "./programs";

const notFoundStatus = 404;
const workerURL = URL.createObjectURL(new Blob([DOWNLOAD_SOURCE], { type: "text/javascript" }));
const cacheName = `pare-hosted ${new URL(".", location.href).href}`;

function resolvePath(path: string): string {
  return new URL(path.split("/").map(encodeURIComponent).join("/"), location.href).href;
}

/** The query keeps the service worker, which searches all caches, from serving the copy. */
function getCacheKey(path: string): string {
  return `${resolvePath(path)}?offline-copy`;
}

function downloadInWorker(url: string): Promise<Download> {
  const worker = new Worker(workerURL, { name: url });
  return new Promise<Download>((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve({ status: 0 });
  }).finally(() => worker.terminate());
}

/** Returns undefined if storage is blocked or full, or the context is insecure. Only offline use is then lost. */
async function accessCache<T>(operation: (cache: Cache) => Promise<T>): Promise<T | undefined> {
  try {
    return await operation(await caches.open(cacheName));
  } catch {
    return undefined;
  }
}

/** Some hosts answer every unknown path with an HTML page and status 200. */
function isHTML(body: ArrayBuffer): boolean {
  return /^\s*<(!doctype html|html)/i.test(new TextDecoder().decode(body.slice(0, 256)));
}

/** Fetches the file at `path`, relative to index.html. The single file embeds it under the id "hosted:PATH". */
export async function fetchFile(path: string): Promise<Download> {
  if (isSingleFile()) {
    const body = decodeEmbeddedFile(`hosted:${path}`)?.buffer;
    return { status: body ? 200 : notFoundStatus, body };
  }
  const key = getCacheKey(path);
  const { status, body } = await downloadInWorker(resolvePath(path));
  if (body && !isHTML(body)) {
    await accessCache((cache) => cache.put(key, new Response(body)));
    return { status, body };
  }
  if (body || (status >= 400 && status < 500)) {
    await accessCache((cache) => cache.delete(key));
    return { status: body ? notFoundStatus : status };
  }
  return { status, body: await accessCache(async (cache) => (await cache.match(key))?.arrayBuffer()) };
}

/** Reports whether each of `paths` has an offline copy. */
export async function hasCopies(paths: string[]): Promise<boolean> {
  return (await accessCache((cache) => Promise.all(paths.map((path) => cache.match(getCacheKey(path))))))?.every(Boolean) ?? false;
}

/** Deletes the offline copies of all files except those at `paths`. */
export async function pruneCache(paths: string[]): Promise<void> {
  const retainedKeys = new Set(paths.map(getCacheKey));
  await accessCache(async (cache) => Promise.all((await cache.keys()).filter(({ url }) => !retainedKeys.has(url)).map((key) => cache.delete(key))));
}

/** Requested while the program downloads, so that the first render of the start page includes it. */
export const manifest: Promise<Download> = fetchFile("examples.json");
