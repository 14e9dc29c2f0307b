// Runs Pare. With several workers, this one coordinates and copies of it run the tasks, as in the page.
import "go-runtime";
import { serveRequests, WorkerClient } from "./remote";

type Callback<T> = (value: T, errorMessage: string) => void;
type StartTask = (kind: string, input: Uint8Array, done: Callback<Uint8Array | null>) => void;

/** The functions that site/bench/wasm defines. */
declare const pare: {
  /** Sets the input of subsequent measurements. */
  loadInput(format: string, file: Uint8Array, done: Callback<null>): void;
  /** Empties the caches that tasks share. */
  resetCaches(done: Callback<null>): void;
  /** Times a bench.Workload, and sends its tasks to `start` unless that is null. `workload` and the result are JSON. */
  measureWorkload(workload: string, start: StartTask | null, done: Callback<string>): void;
  executeTask(kind: string, input: Uint8Array, done: Callback<Uint8Array>): void;
};

/** A request with no `workload` only loads its data. */
type Request = { datasetName: string; format: string; workerCount: number; workload?: unknown };
type Task = { kind: string; input: Uint8Array };

let rejectPendingCall: (error: Error) => void = () => {};
let loadedPath = "";
const taskWorkers: WorkerClient[] = [];

const started = (async (): Promise<void> => {
  const go = Object.assign(new Go(), { env: { GODEBUG: "gcstoptheworld=1" } }); // as the site's workers do
  go.exit = () => rejectPendingCall(new Error("crashed, or ran out of memory"));
  const { instance } = await WebAssembly.instantiateStreaming(fetch("bench.wasm"), go.importObject);
  void go.run(instance);
})();

function callGo<T>(invoke: (done: Callback<T>) => void): Promise<T> {
  return new Promise((resolve, reject) => {
    rejectPendingCall = reject;
    invoke((value, errorMessage) => (errorMessage ? reject(new Error(errorMessage)) : resolve(value)));
  });
}

/** Returns a function that queues tasks for the given workers. */
function createTaskQueue(workers: WorkerClient[]): StartTask {
  const idle = [...workers];
  const queue: Parameters<StartTask>[] = [];
  const dispatchTasks = (): void => {
    while (idle.length > 0 && queue.length > 0) {
      const worker = idle.pop()!;
      const [kind, input, done] = queue.shift()!;
      const finishTask: Callback<Uint8Array | null> = (output, errorMessage) => {
        idle.push(worker);
        dispatchTasks();
        done(output, errorMessage);
      };
      worker.sendRequest<Uint8Array>({ kind, input }).then(
        (output) => finishTask(output, ""),
        (error: Error) => finishTask(null, error.message),
      );
    }
  };
  return (...task) => {
    queue.push(task);
    dispatchTasks();
  };
}

async function handleRequest({ datasetName, format, workerCount, workload }: Request): Promise<unknown> {
  const path = `data/${datasetName}.${format}`;
  if (loadedPath !== path) {
    const file = new Uint8Array(await (await fetch(path)).arrayBuffer());
    await callGo((done) => pare.loadInput(format, file, done));
    loadedPath = path;
  }
  await callGo((done) => pare.resetCaches(done));
  if (!workload) return {};
  while (workerCount > 1 && taskWorkers.length < workerCount) taskWorkers.push(new WorkerClient("worker.js"));
  if (workerCount > 1) await Promise.all(taskWorkers.map((taskWorker) => taskWorker.sendRequest({ datasetName, format })));
  return JSON.parse(await callGo<string>((done) => pare.measureWorkload(JSON.stringify(workload), workerCount > 1 ? createTaskQueue(taskWorkers) : null, done)));
}

serveRequests(async (request: Request | Task) => {
  await started;
  return "kind" in request ? callGo((done) => pare.executeTask(request.kind, request.input, done)) : handleRequest(request);
});
