// The one build of love.js that tileweld's module fits, and the edits that the page needs in it.
const crypto = require("crypto");
const fs = require("fs");
const path = require("path");

// Of love.js 11.4.1 from npm, in its folder src/compat: the build without threads, which needs no special headers.
const SHA256 = {
  "love.js": "12db012a5cf4e0661f9eaf154c4c10c3cba7a7db31e6a36856028bbaf5f942f0",
  "love.wasm": "ecc9e098bb8af918d20fbe3f26d23495c5184ff6b5d203d2e4b27bf17a771d6f",
};

const SCRIPT_EDITS = [
  // Let the table of functions grow, to take ours.
  ['"initial":5397,"maximum":5397,', '"initial":5397,'],
  // Send each protected call of Lua's through link.js.
  ["try{wasmTable.get(index)(a1,a2)}catch(e){", 'try{Module["callProtected"](index,a1,a2,sp)}catch(e){'],
  // Hand out the file system, so that the page can store each save as it is written.
  ['Module["FS_unlink"]=FS.unlink;', 'Module["FS_unlink"]=FS.unlink;Module["FS"]=FS;'],
  // WebGL can always draw into 8 bits a colour. Unless it is told so, LÖVE gives a Canvas 4.
  ["var exts=GLctx.getSupportedExtensions()||[];exts=exts.concat(", 'var exts=GLctx.getSupportedExtensions()||[];exts=exts.concat("GL_OES_rgb8_rgba8",'],
  // Start even if the browser refuses storage.
  ['{Module["printErr"](err)}else{Module.removeRunDependency', '{Module["onStorageError"](err)}{Module.removeRunDependency'],
];

function readPinned(folder, name) {
  const file = path.join(folder, "src/compat", name);
  const bytes = fs.readFileSync(file);
  if (crypto.createHash("sha256").update(bytes).digest("hex") !== SHA256[name]) {
    throw new Error(
      `${file} is not that of love.js 11.4.1 from npm, the only build that tileweld fits. ` +
        `Delete ${folder}, or leave out LOVE_JS, and make fetches that one.`,
    );
  }
  return bytes;
}

function editScript(text) {
  for (const [before, after] of SCRIPT_EDITS) {
    if (!text.includes(before)) throw new Error(`love.js does not contain ${before}`);
    text = text.replaceAll(before, after);
  }
  return text;
}

// WebAssembly writes a number seven bits to a byte, lowest first. Returns it and the place after it.
function readNumber(bytes, at) {
  let value = 0;
  for (let shift = 0; ; shift += 7) {
    value |= (bytes[at] & 127) << shift;
    if (bytes[at++] < 128) return [value, at];
  }
}

function numberBytes(value) {
  return value < 128 ? Buffer.of(value) : Buffer.of((value & 127) | 128, ...numberBytes(value >> 7));
}

// Exports love.wasm's first global, which is its stack pointer. With one stack for both modules, an error unwinds both.
function exportStackPointer(wasm) {
  const HEADER_BYTES = 8, EXPORT_SECTION = 7, GLOBAL = 3, NAME = "__stack_pointer";
  for (let at = HEADER_BYTES; ; ) {
    const [size, start] = readNumber(wasm, at + 1);
    if (wasm[at] === EXPORT_SECTION) {
      const [count, first] = readNumber(wasm, start);
      const added = Buffer.of(NAME.length, ...Buffer.from(NAME), GLOBAL, 0);
      const section = Buffer.concat([numberBytes(count + 1), wasm.subarray(first, start + size), added]);
      return Buffer.concat([wasm.subarray(0, at + 1), numberBytes(section.length), section, wasm.subarray(start + size)]);
    }
    at = start + size;
  }
}

// The page's love.js and love.wasm, by name, from the folder of the npm package.
function readLoveJs(folder) {
  return {
    "love.js": Buffer.from(editScript(readPinned(folder, "love.js").toString())),
    "love.wasm": exportStackPointer(readPinned(folder, "love.wasm")),
  };
}

module.exports = { readLoveJs, readNumber };
