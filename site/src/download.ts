// A worker that fetches the URL in its name, and posts one Download. On the main thread, browsers would log a 404 as
// an error, although a site need not have an examples.json.

/** `status` is 0 if the network failed, and `body` is present if the status is 2xx. */
export interface Download {
  status: number;
  body?: ArrayBuffer;
}

const headerTimeoutMs = 15_000;

async function downloadFile(url: string): Promise<Download> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), headerTimeoutMs);
  // "same-origin" rejects a redirect to another origin, and makes the service worker pass the request through.
  const response = await fetch(url, { mode: "same-origin", cache: "no-cache", signal: controller.signal });
  clearTimeout(timer);
  return { status: response.status, body: response.ok ? await response.arrayBuffer() : undefined };
}

downloadFile(self.name).then(
  (download) => postMessage(download, { transfer: download.body ? [download.body] : [] }),
  () => postMessage({ status: 0 }),
);
