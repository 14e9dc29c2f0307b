// Starts the Go program on the main thread, and exposes the functions that it needs JavaScript for.
import "go-runtime";
import * as charts from "./charts";
import * as hosted from "./hosted";
import "./patch";
import { isSingleFile, loadAsset, loadManual, loadProgram, type Program } from "./programs";

// A worker made from a blob inherits the page's content security policy. One loaded by URL would not.
const workerURL = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

/** Replies to a worker's readOnMainThread. */
async function sendBlobBytes(blob: Blob, port: MessagePort): Promise<void> {
  const bytes = await blob.arrayBuffer().catch(() => null);
  port.postMessage(bytes, bytes ? [bytes] : []);
}

/** Starts a worker. Any termination other than by `terminate` is delivered to onMessage as {op: "died", error}. */
function spawnWorker(id: Program, onMessage: (message: unknown) => void): { postMessage: Worker["postMessage"]; terminate: () => void } {
  const worker = new Worker(workerURL, { name: `pare-${id}` });
  let isTerminated = false;
  const deliverMessage = (message: unknown): void => {
    if (!isTerminated) onMessage(message);
  };
  const reportCrash = (reason: unknown): void => deliverMessage({ op: "died", error: String(reason) });
  worker.onerror = (event) => reportCrash(event.message);
  worker.onmessage = ({ data, ports }) => {
    // A killed worker posts no message, but the browser releases its Web Lock.
    if (data.op === "alive") void navigator.locks.request(data.lock, () => reportCrash("terminated by the browser"));
    else if (data.op === "read") void sendBlobBytes(data.blob, ports[0]);
    else deliverMessage(data);
  };
  loadProgram(id).then((module) => worker.postMessage(module), reportCrash);
  return {
    postMessage: worker.postMessage.bind(worker),
    terminate: () => {
      isTerminated = true;
      worker.terminate();
    },
  };
}

function showFatalError(text: string): void {
  const message = document.createElement("p");
  message.setAttribute("role", "alert");
  message.style.cssText = "padding: 1rem; text-align: center; font-weight: 600";
  message.textContent = text;
  document.getElementById("starting")?.remove();
  document.body.prepend(message);
}

async function registerServiceWorker(): Promise<void> {
  if (!isSingleFile()) await navigator.serviceWorker.register("offline.js");
}

async function startApp(): Promise<void> {
  Object.assign(globalThis, { pare: { build: PROGRAMS.main.split(/[-.]/)[1], spawnWorker, hosted, isSingleFile, loadAsset, loadManual, charts } });
  // A published single file names the screen at which it opens.
  const startFragment = document.getElementById("start-fragment")?.getAttribute("href");
  if (startFragment && !location.hash) history.replaceState(null, "", startFragment);
  const go = new Go();
  const exitPromise = go.run(await WebAssembly.instantiate(await loadProgram("main"), go.importObject));
  // The first chart tries again, and reports a failure.
  charts.loadLibrary().catch(() => undefined);
  // If service workers are blocked, only offline use is lost.
  registerServiceWorker().catch(() => undefined);
  await exitPromise;
  showFatalError("An internal error stopped Pare. Your saved runs are safe: reload the page to continue.");
}

startApp().catch((error: unknown) =>
  showFatalError(`Pare could not start (${String(error)}). Reload the page. Pare needs at least Chrome or Edge 114, Firefox 125 or Safari 17.`),
);
