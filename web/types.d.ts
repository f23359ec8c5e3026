// What Emscripten gives the glue.

declare module 'zksim-program' {
  export interface FileSystem {
    mkdirTree(path: string): void;
    unlink(path: string): void;
    chdir(path: string): void;
    writeFile(path: string, data: Uint8Array | string): void;
    readFile(path: string): Uint8Array<ArrayBuffer>;
    analyzePath(path: string): { exists: boolean };
  }

  export interface Runtime {
    FS: FileSystem;
    ENV: Record<string, string>;
    GL: {
      registerContext(context: WebGL2RenderingContext, attributes: object): number;
      makeContextCurrent(handle: number): void;
    };
    UTF8ToString(pointer: number): string;
    stringToNewUTF8(text: string): number;
    _zksim_call(request: number): number;
    _free(pointer: number): void;
  }

  export default function createRuntime(settings: object): Promise<Runtime>;
}

// In scope in library.js only.
declare function addToLibrary(library: object): void;
declare function UTF8ToString(pointer: number): string;
declare function stringToNewUTF8(text: string): number;
declare const Module: { answer(request: string): string };
