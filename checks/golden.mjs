// Prints the hashes that a WebAssembly build of this crate gives: node golden.mjs FILE.wasm [--brief]
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const start = instance.exports.golden_hashes(process.argv.includes("--brief"));
const bytes = new Uint8Array(instance.exports.memory.buffer, start);
process.stdout.write(bytes.slice(0, bytes.indexOf(0)));
