// Runs before the page's scripts, and lets a test inspect workers and storage and inject failures.
/* global atob, window, Worker, Blob, IDBObjectStore, indexedDB, localStorage, sessionStorage, caches, document, navigator, history, location */
const spy = (window.spy = { workers: [], taskCount: 0, maxTaskCount: Infinity, suspendedTasks: [], shouldBlockSave: false, isSaveBlocked: false });

// Tasks beyond maxTaskCount are suspended until resumeTasks is called, which keeps a run in progress.
const { postMessage, terminate } = Worker.prototype;
Worker.prototype.postMessage = function (...args) {
  if (!spy.workers.includes(this)) spy.workers.push(this);
  const isRunTask = args[0].op === "task" && args[0].id > 0;
  if (isRunTask) this.hasRunTasks = true;
  if (args[0].op === "run") spy.coordinator = this;
  if (isRunTask && ++spy.taskCount > spy.maxTaskCount) spy.suspendedTasks.push({ worker: this, args });
  else postMessage.apply(this, args);
};
Worker.prototype.terminate = function () {
  this.isTerminated = true;
  terminate.call(this);
};
spy.resumeTasks = () => {
  spy.maxTaskCount = Infinity;
  for (const { worker, args } of spy.suspendedTasks.splice(0)) postMessage.apply(worker, args);
};

// window.workerPrelude is prepended to each worker's script.
window.Blob = class extends Blob {
  constructor(parts, options) {
    super(options?.type === "text/javascript" ? [`${window.workerPrelude ?? ""};`, ...parts] : parts, options);
  }
};

// With shouldBlockSave, a transaction that writes a run record never commits.
const { put } = IDBObjectStore.prototype;
IDBObjectStore.prototype.put = function (value, key) {
  const keepBusy = () => (this.get("nothing").onsuccess = keepBusy);
  if (spy.shouldBlockSave && key.startsWith("runs/")) spy.isSaveBlocked = Boolean(keepBusy());
  return put.call(this, value, key);
};

const awaitRequest = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));

async function convertToText(value) {
  if (Array.isArray(value)) return (await Promise.all(value.map(convertToText))).join("\n");
  return typeof value === "string" ? value : new Blob([value]).text();
}

/** Returns the contents of all of the origin's storage APIs, as text by key. */
spy.readStorage = async () => {
  const snapshot = {};
  for (const { name } of await indexedDB.databases()) {
    const db = await awaitRequest(indexedDB.open(name));
    for (const storeName of db.objectStoreNames) {
      const store = db.transaction(storeName).objectStore(storeName);
      const [keys, values] = await Promise.all([awaitRequest(store.getAllKeys()), awaitRequest(store.getAll())]);
      for (const [i, key] of keys.entries()) snapshot[key] = await convertToText(values[i]);
    }
    db.close();
  }
  for (const [key, value] of [...Object.entries(localStorage), ...Object.entries(sessionStorage)]) snapshot[`web/${key}`] = value;
  for (const name of await caches.keys()) {
    for (const { url } of await (await caches.open(name)).keys()) snapshot[`cache/${url.split("/").pop()}`] = "";
  }
  for await (const name of (await navigator.storage.getDirectory()).keys()) snapshot[`file/${name}`] = "";
  snapshot.page = [document.cookie, window.name, JSON.stringify(history.state), location.href].join(" ");
  return snapshot;
};

/** Writes values, by key, straight into the database. */
spy.putRecords = async (records) => {
  const db = await awaitRequest(indexedDB.open("pare"));
  const transaction = db.transaction("records", "readwrite");
  for (const [key, value] of Object.entries(records)) transaction.objectStore("records").put(value, key);
  db.close();
  await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
};

/** Writes text records, and Blobs given as {base64}. */
spy.seedRecords = (records) =>
  spy.putRecords(
    Object.fromEntries(Object.entries(records).map(([key, value]) => [key, typeof value === "string" ? value : new Blob([Uint8Array.from(atob(value.base64), (c) => c.charCodeAt(0))])])),
  );
