// Values that site/build writes into the bundles.

/** The content-hashed names of the two Go programs, and of the Brotli decoder. */
declare const PROGRAMS: { main: string; xlsx: string; brotli: string };
/** The content-hashed name of the script of echarts.ts. */
declare const CHART_LIBRARY: string;
/** The content-hashed name of the manual. */
declare const MANUAL: string;
/** The bundled source of worker.ts. */
declare const WORKER_SOURCE: string;
/** The bundled source of download.ts. */
declare const DOWNLOAD_SOURCE: string;
/** Every file of this build, with its subresource integrity, which is empty for the layout. */
declare const SITE_FILES: Record<string, string>;
/** Identifies this build, and changes when any of its files does. */
declare const SITE_VERSION: string;

/** Go's wasm_exec.js, taken from the toolchain that compiled the programs. */
declare module "go-runtime";

declare class Go {
  importObject: WebAssembly.Imports;
  exit: (code: number) => void;
  run(instance: WebAssembly.Instance): Promise<void>;
}
