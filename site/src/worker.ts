// Runs a Go program in a worker. The first message is its compiled module.
import "go-runtime";

const queuedMessages: unknown[] = [];
let stderrText = "";

// The Go runtime writes a fatal error, such as "out of memory", to stderr before it exits.
Object.assign((globalThis as unknown as { fs: object }).fs, {
  writeSync(_: number, bytes: Uint8Array): number {
    stderrText = (stderrText + new TextDecoder().decode(bytes)).slice(0, 2000);
    return bytes.length;
  },
});

function reportCrash(reason: unknown): void {
  self.postMessage({ op: "died", error: stderrText || String(reason) });
}

/** Holds a Web Lock for this worker's lifetime, so that the main thread can detect its termination. */
function acquireLivenessLock(): Promise<unknown> {
  return new Promise((resolve) => {
    const lock = `pare-worker-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;
    if (!navigator.locks) return resolve(undefined);
    const holdLock = (): Promise<never> => {
      self.postMessage({ op: "alive", lock });
      resolve(undefined);
      return new Promise(() => undefined);
    };
    navigator.locks.request(lock, holdLock).catch(resolve);
  });
}

/** Has the main thread read blob. It replies on the port with the bytes, or with null on failure. */
function readOnMainThread(blob: Blob): Promise<ArrayBuffer> {
  const { port1, port2 } = new MessageChannel();
  self.postMessage({ op: "read", blob }, { transfer: [port2] });
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }: MessageEvent<ArrayBuffer | null>) => {
      port1.close();
      if (data) resolve(data);
      else reject(new Error("the Blob could not be read"));
    };
  });
}

async function startProgram(module: WebAssembly.Module): Promise<void> {
  // With one thread, a concurrent collection only lets the heap grow while it waits for its turn.
  const go = Object.assign(new Go(), { env: { GODEBUG: "gcstoptheworld=1" } });
  go.exit = (code) => reportCrash(`exit status ${code}`);
  const [instance] = await Promise.all([WebAssembly.instantiate(module, go.importObject), acquireLivenessLock()]);
  Object.assign(globalThis, { memory: instance.exports.mem, readOnMainThread });
  go.run(instance).catch(reportCrash);
  // The Go program has now defined the global `receive`.
  const { receive } = globalThis as unknown as { receive: (message: unknown) => void };
  self.onmessage = ({ data }: MessageEvent) => receive(data);
  for (const message of queuedMessages.splice(0)) receive(message);
}

self.onmessage = ({ data }: MessageEvent) => {
  if (data instanceof WebAssembly.Module) startProgram(data).catch(reportCrash);
  else queuedMessages.push(data);
};
self.onmessageerror = () => reportCrash("a message could not be read");
