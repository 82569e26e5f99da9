// The build makes core.js, which is Emscripten's loader for core.wasm. module.js is its only user.
export default function createCore(options: {
  instantiateWasm(imports: WebAssembly.Imports, ready: (instance: WebAssembly.Instance) => void): object;
}): Promise<Record<string, (...values: unknown[]) => any>>;
