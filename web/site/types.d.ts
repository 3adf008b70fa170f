/** By their paths in the engine's own file system. */
type Files = Map<string, Uint8Array>;

interface Order { route: string; query: Record<string, string>; body: Blob; files: Files }
/** A worker sends the status and the pieces of the body, and then the end or a failure. */
interface Word { status?: number; piece?: Uint8Array; want?: string; end?: Files; failure?: string }

/** The worker's whole script, which bundle.js fills in. */
declare const WORKER_SCRIPT: string;
declare class FileReaderSync { readAsArrayBuffer(blob: Blob): ArrayBuffer }

// What Emscripten gives to imports.js, and makes of the engine.
declare function addToLibrary(functions: object): void;
declare function UTF8ToString(address: number): string;
declare const HEAPU8: Uint8Array;
declare const Module: { answer(question: string, bytes: Uint8Array): Uint8Array; answered: Uint8Array };
declare module 'compiled-engine' {
  export default function start(settings: object): Promise<{
    FS: { mkdirTree(path: string): void; writeFile(path: string, bytes: Uint8Array, options: object): void; readFile(path: string): Uint8Array };
    _kingmaker_respond(): void;
  }>;
}
