// Request and response messages between a page and a worker, one at a time.

/** A client for a worker that sends one response for each request. */
export class WorkerClient {
  private readonly worker: Worker;

  constructor(script: string) {
    this.worker = new Worker(script);
  }

  sendRequest<Result>(request: unknown): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.worker.onerror = (event: ErrorEvent) => reject(new Error(event.message));
      this.worker.onmessage = ({ data }: MessageEvent<{ result: Result; errorMessage?: string }>) =>
        data.errorMessage ? reject(new Error(data.errorMessage)) : resolve(data.result);
      this.worker.postMessage(request);
    });
  }

  terminateWorker(): void {
    this.worker.terminate();
  }
}

/** Makes this worker respond to the requests of a WorkerClient with `handleRequest`. */
export function serveRequests<Request>(handleRequest: (request: Request) => Promise<unknown>): void {
  self.onmessage = ({ data }: MessageEvent<Request>) =>
    handleRequest(data).then(
      (value) => postMessage({ result: value }),
      (error: Error) => postMessage({ errorMessage: error.message }),
    );
}
