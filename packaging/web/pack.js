// Writes a game's page, and a zip of it.
// Usage: node pack.js LOVE_JS_FOLDER TILEWELD_WASM LICENCES_FOLDER GAME_FOLDER PAGE_FOLDER
const { execFileSync } = require("child_process");
const crypto = require("crypto");
const fs = require("fs");
const os = require("os");
const path = require("path");
const { readLoveJs, readNumber } = require("./lovejs.js");
const { tileweldImports } = require("./page/link.js");

const CHECKOUT = path.join(__dirname, "../..");
const LIBRARY = path.join(CHECKOUT, "lua/tileweld");
const PAGE = path.join(__dirname, "page");
const NATIVE_FILE = /\.(so(\.\d+)*|dll|dylib|exe)$/i;

// A game may have renamed its copy of the library, and may keep it anywhere.
const isLibrary = (folder) => ["base/prefix.lua", "box2d.lua"].every((name) => fs.existsSync(path.join(folder, name)));

function copyLibrary(to) {
  const leftOut = ["meta", "cli"].map((name) => path.join(LIBRARY, name));
  fs.cpSync(LIBRARY, to, { recursive: true, filter: (file) => !leftOut.includes(file) });
}

// Whether a copy has each file that copyLibrary has written, as it is there.
function holdsSame(copy, written) {
  return fs.readdirSync(written, { withFileTypes: true }).every((entry) => {
    const [theirs, ours] = [copy, written].map((folder) => path.join(folder, entry.name));
    if (!fs.existsSync(theirs)) return false;
    return entry.isDirectory() ? holdsSame(theirs, ours) : fs.readFileSync(theirs).equals(fs.readFileSync(ours));
  });
}

// Copies a game without its hidden and native files. The library's Lua must be that of the module, so each copy of it
// is replaced by this checkout's. `avoided` holds real paths. Returns whether there was a copy.
function copyGame(from, to, avoided) {
  if (isLibrary(from)) {
    copyLibrary(to);
    if (!holdsSame(from, to)) console.warn(`Warning: ${from} differs from this tileweld, which the page has in its place.`);
    return true;
  }
  fs.mkdirSync(to, { recursive: true });
  let hasLibrary = false;
  for (const name of fs.readdirSync(from).filter((name) => !name.startsWith("."))) {
    const file = path.join(from, name);
    if (!fs.existsSync(file)) {
      console.warn(`Warning: ${file} is a link to nothing, and is left out.`);
    } else if (fs.statSync(file).isDirectory()) {
      const real = fs.realpathSync(file);
      if (!avoided.includes(real)) hasLibrary = copyGame(file, path.join(to, name), [...avoided, real]) || hasLibrary;
    } else if (NATIVE_FILE.test(name)) {
      console.warn(`Warning: ${file} cannot run in a browser, and is left out.`);
    } else if (name.endsWith(".lua")) {
      // LuaJIT skips a byte order mark and a first line that starts with #. Lua 5.1 does not.
      const text = fs.readFileSync(file, "latin1").replace(/^\xef\xbb\xbf/, "").replace(/^#/, "--");
      fs.writeFileSync(path.join(to, name), text, "latin1");
    } else {
      fs.copyFileSync(file, path.join(to, name));
    }
  }
  return hasLibrary;
}

// Adds the two empty files that link.js expects, and boot.lua. The lines of conf.lua keep their numbers.
function addBoot(game) {
  fs.mkdirSync(path.join(game, "tileweld"), { recursive: true });
  for (const name of ["core.so", "formats.so"]) fs.writeFileSync(path.join(game, "tileweld", name), "");
  fs.copyFileSync(path.join(__dirname, "boot.lua"), path.join(game, "tileweld/boot.lua"));
  const conf = path.join(game, "conf.lua");
  const own = fs.existsSync(conf) ? fs.readFileSync(conf, "latin1") : "";
  fs.writeFileSync(conf, `require("tileweld.boot"); ${own}`, "latin1");
}

function zip(folder, file) {
  execFileSync("zip", ["-q", "-r", "-9", "-X", path.resolve(file), "."], { cwd: folder, stdio: "inherit" });
}

// The bytes of the .love file.
function packGame(game, page) {
  const work = fs.mkdtempSync(path.join(os.tmpdir(), "tileweld-"));
  try {
    const copy = path.join(work, "game");
    // A game's folder may hold this checkout, and so the page. Or it may hold a link to itself.
    const avoided = [game, page, path.join(CHECKOUT, "build")].filter(fs.existsSync).map((file) => fs.realpathSync(file));
    if (!copyGame(game, copy, avoided)) copyLibrary(path.join(copy, "tileweld"));
    addBoot(copy);
    zip(copy, `${copy}.love`);
    return fs.readFileSync(`${copy}.love`);
  } finally {
    fs.rmSync(work, { recursive: true, force: true });
  }
}

// The memory and the table slots that the module takes. It refuses one that needs what the page does not give.
function needsOf(wasm) {
  const code = new WebAssembly.Module(wasm);
  const given = [...Object.keys(tileweldImports({}, {})), "__memory_base", "__table_base"];
  const lacking = WebAssembly.Module.imports(code).filter(({ name }) => !given.includes(name));
  if (lacking.length > 0) {
    throw new Error(`tileweld.wasm needs ${lacking.map(({ name }) => name).join(", ")}: see packaging/web/README.md.`);
  }
  // This section starts with a kind and a length, and then has the size and the alignment of each.
  const section = Buffer.from(WebAssembly.Module.customSections(code, "dylink.0")[0]);
  const [bytes, after] = readNumber(section, 2);
  return { bytes, slots: readNumber(section, after + 1)[0] };
}

function fillPage(title, settings) {
  const escape = (text) => text.replace(/[&<>"']/g, (letter) => `&#${letter.charCodeAt(0)};`);
  const values = {
    title: escape(title),
    version: settings.version,
    settings: JSON.stringify(settings).replaceAll("<", "\\u003c"),
  };
  return fs.readFileSync(path.join(PAGE, "index.html"), "utf8").replace(/\{\{(\w+)\}\}/g, (_, key) => values[key]);
}

function pack(loveJs, wasm, licences, game, page) {
  game = game.replace(/^~(?=\/)/, os.homedir());
  if (!fs.existsSync(path.join(game, "main.lua"))) throw new Error(`There is no main.lua in ${game}: name the game's folder.`);
  const files = { ...readLoveJs(loveJs), "tileweld.wasm": fs.readFileSync(wasm), "game.love": packGame(game, page) };
  for (const name of ["link.js", "start.js"]) files[name] = fs.readFileSync(path.join(PAGE, name));

  // Each address ends in the version, so that a browser's cache cannot mix two uploads.
  const hash = Object.values(files).reduce((sum, bytes) => sum.update(bytes), crypto.createHash("sha256"));
  const name = path.basename(path.resolve(game));
  const sizes = Object.fromEntries(["love.wasm", "tileweld.wasm", "game.love"].map((key) => [key, files[key].length]));
  const settings = { name, sizes, version: hash.digest("hex").slice(0, 12), needs: needsOf(files["tileweld.wasm"]) };
  files["index.html"] = fillPage(name, settings);

  fs.rmSync(page, { recursive: true, force: true });
  fs.cpSync(licences, path.join(page, "licences"), { recursive: true });
  for (const [file, bytes] of Object.entries(files)) fs.writeFileSync(path.join(page, file), bytes);
  const archive = path.join(page, `${name}-web.zip`);
  zip(page, archive);
  console.log(`Wrote ${path.join(page, "index.html")} and ${archive}.`);
}

try {
  pack(...process.argv.slice(2));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
