// Fetches and compiles the Go programs. They are compressed with Brotli, which is over
// 25 % smaller than gzip and needs no support from the host.
import initBrotli, { BrotliStreamResultCode, DecompressStream } from "brotli-dec-wasm/web";

export type Program = "main" | "xlsx";

/** Reports whether this document is the single-file build. */
export function isSingleFile(): boolean {
  return document.getElementById(PROGRAMS.main) !== null;
}

/** Returns the file that the single-file build embeds, in base 64, in the element with that id. */
export function decodeEmbeddedFile(id: string): Uint8Array<ArrayBuffer> | undefined {
  const embedded = document.getElementById(id)?.textContent;
  if (!embedded) return undefined;
  const text = atob(embedded);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** Fetches the named file or, in the single-file build, takes it from the document. */
async function fetchAsset(name: string): Promise<Response> {
  const inlined = document.getElementById(`inline:${name}`);
  if (inlined) return new Response(inlined.textContent);
  const embedded = decodeEmbeddedFile(name);
  if (embedded) return new Response(embedded);
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} could not be fetched (${response.status})`);
  return response;
}

/** Returns one of the build's files, for a published copy. */
export async function loadAsset(name: string): Promise<Blob> {
  return (await fetchAsset(name)).blob();
}

/** Returns the manual's pages, as JSON. */
export async function loadManual(): Promise<string> {
  return (await fetchAsset(MANUAL)).text();
}

function createDecompressor(): TransformStream<Uint8Array, Uint8Array> {
  const brotli = new DecompressStream();
  return new TransformStream({
    transform(input, output): void {
      for (let hasMoreOutput = true; hasMoreOutput; ) {
        const step = brotli.decompress(input, 1 << 20);
        output.enqueue(step.buf);
        input = input.subarray(step.input_offset);
        hasMoreOutput = step.code === BrotliStreamResultCode.NeedsMoreOutput;
        step.free();
      }
    },
    flush: () => brotli.free(),
  });
}

let isBrotliLoaded = false;

async function loadBrotli(): Promise<void> {
  if (!isBrotliLoaded) await initBrotli({ module_or_path: await (await fetchAsset(PROGRAMS.brotli)).arrayBuffer() });
  isBrotliLoaded = true;
}

/** Downloads, decompresses and compiles as one stream. */
async function compileModule(name: string): Promise<WebAssembly.Module> {
  const [compressed] = await Promise.all([fetchAsset(name), loadBrotli()]);
  const code = compressed.body?.pipeThrough(createDecompressor());
  return WebAssembly.compileStreaming(new Response(code, { headers: { "Content-Type": "application/wasm" } }));
}

const moduleCache = new Map<Program, Promise<WebAssembly.Module>>();

/** Returns the program's compiled module, which is cached unless compilation fails. */
export function loadProgram(id: Program): Promise<WebAssembly.Module> {
  const module = moduleCache.get(id) ?? compileModule(PROGRAMS[id]);
  moduleCache.set(id, module);
  module.catch(() => moduleCache.delete(id));
  return module;
}
