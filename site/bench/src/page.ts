// The entry point that the Go driver calls. It keeps one warm worker for each script.
import { WorkerClient } from "./remote";

const workers = new Map<string, WorkerClient>();

function discardWorker(script: string): void {
  workers.get(script)?.terminateWorker();
  workers.delete(script);
}

/** Returns the worker's response, or a measurement with an error. A worker that fails or times out is replaced. */
async function executeRequest(script: string, request: unknown, timeoutSeconds: number, timeoutMessage: string): Promise<unknown> {
  const worker = workers.get(script) ?? new WorkerClient(script);
  workers.set(script, worker);
  let timer = 0;
  const timeout = new Promise((_, reject) => (timer = setTimeout(() => reject(new Error(timeoutMessage)), 1000 * timeoutSeconds)));
  try {
    return await Promise.race([worker.sendRequest(request), timeout]);
  } catch (error) {
    discardWorker(script);
    return { error: (error as Error).message };
  } finally {
    clearTimeout(timer);
  }
}

Object.assign(globalThis, { executeRequest });
