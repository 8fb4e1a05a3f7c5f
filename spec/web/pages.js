// Packs games as `make web` does, and uses their pages in Chromium as a player would.
// Usage: node pages.js CHROMIUM LOVE_JS_FOLDER TILEWELD_WASM LICENCES_FOLDER, with LUA and Lua's paths set.
const assert = require("assert");
const { execFileSync, spawnSync } = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");
const zlib = require("zlib");
const { Browser, serve } = require("./browser.js");

const [chromium, loveJs, wasm, licences] = process.argv.slice(2);
const work = fs.mkdtempSync(path.join(os.tmpdir(), "tileweld-"));
const browser = new Browser(chromium, "about:blank");
const checks = new Map();
let tab;

// A new folder, as a copy of another, with these files added.
function game(name, from, files = {}) {
  const folder = path.join(fs.mkdtempSync(`${work}/`), name);
  from ? fs.cpSync(from, folder, { recursive: true }) : fs.mkdirSync(folder);
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(path.join(folder, file), content);
  }
  return folder;
}

// An example whose main.lua has made way for another.
function wrapped(name, wrapper, renamed) {
  const main = fs.readFileSync(`examples/${name}/main.lua`);
  return game(name, `examples/${name}`, { "main.lua": fs.readFileSync(wrapper), [renamed]: main });
}

function tryToPack(folder, from = loveJs) {
  const page = `${fs.mkdtempSync(`${work}/`)}/page`;
  const words = ["packaging/web/pack.js", from, wasm, licences, folder, page];
  return { page, ...spawnSync(process.execPath, words, { encoding: "utf8" }) };
}

// The folder that a host gets by unpacking the zip.
function pack(folder) {
  const { page, status, stderr } = tryToPack(folder);
  assert.equal(status, 0, stderr);
  execFileSync("unzip", ["-q", path.join(page, `${path.basename(folder)}-web.zip`), "-d", `${page}-hosted`]);
  return `${page}-hosted`;
}

async function visit(url, scriptBefore) {
  await tab?.close();
  tab = await browser.open(url, scriptBefore);
}

const play = async (folder, intercept) => visit(`${await serve(pack(folder), intercept)}/index.html`);

async function until(what, look) {
  for (const end = Date.now() + 180_000; Date.now() < end; await new Promise((wake) => setTimeout(wake, 50))) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Waited in vain for ${what}.`);
}

// The rest of the first line that starts so.
async function printed(start) {
  const line = await until(start, () => tab.lines.find((line) => line.startsWith(start) || /^(Error|Thrown|Dialog):/.test(line)));
  assert.ok(line.startsWith(start), line);
  return line.slice(start.length);
}

const shownMessage = () => until("a message", () => tab.value("globalThis.progress?.hidden && message.textContent"));

async function press(key, others) {
  const fields = { key, code: `Key${key.toUpperCase()}`, windowsVirtualKeyCode: key.toUpperCase().charCodeAt(0), ...others };
  for (const type of ["keyDown", "keyUp"]) await tab.send("Input.dispatchKeyEvent", { type, ...fields });
}

function onDesktop(saved, call = "continue") {
  const code = `io.write(dofile("spec/web/game/saves.lua").${call}(${saved ? `"${saved}"` : ""}))`;
  return execFileSync(process.env.LUA, ["-e", code], { encoding: "utf8" });
}

const ODD_NAME = `Игра "<img>" & $1 {{title}}`;

function carryingGame() {
  const folder = game(ODD_NAME, "spec/web/game", {
    "terrain.txt": onDesktop(),
    "game.txt": onDesktop(undefined, "play_on"),
    "conf.lua": "\ufefffunction love.conf(config) config.window.width, config.window.height = 2560, 800 end",
    ".git/config": "",
    "lib/tw/native/windows-x86_64.dll": "",
    "lib/steam.dll": "",
  });
  for (const from of ["lua/tileweld", "packaging/folder"]) fs.cpSync(from, `${folder}/lib/tw`, { recursive: true });
  return folder;
}

checks.set("the platformer is played to its ending, and drawn", async () => {
  await play(wrapped("platformer", "spec/game/support/window.lua", "platformer_main.lua"));
  await printed("drew the ending");
});

checks.set("a game that carries the folder gets keys and the mouse, and its saves last and travel", async () => {
  const url = `${await serve(pack(carryingGame()))}/index.html`;
  await visit(url);
  assert.equal(await printed("stored "), "nil");
  const fromBrowser = await printed("continued ");
  assert.equal(fromBrowser, onDesktop(onDesktop()));
  assert.notEqual(onDesktop(fromBrowser), fromBrowser);
  assert.match(onDesktop(await printed("played "), "play_on"), /^Lua 5.\d,Web,Lua 5.\d: #\.{3}#{9}, 1.50 s, player at 5 \w+$/);
  assert.equal(await tab.value("message.textContent"), `Loading ${ODD_NAME}…`);
  await until("the game to show", () => tab.value("panel.hidden"));

  // The picture is shown at half its size, 200 pixels from the top.
  for (const type of ["mouseMoved", "mousePressed", "mouseReleased"]) {
    await tab.send("Input.dispatchMouseEvent", { type, x: 100, y: 250, button: "right", clickCount: 1 });
  }
  assert.equal(await printed("mouse "), "200 100 2");
  await tab.value("taken = []; for (type of ['keydown', 'keypress']) addEventListener(type, (e) => taken.push(e.defaultPrevented))");
  await press(" ", { code: "Space", text: " " });
  await press("F5", { code: "F5", windowsVirtualKeyCode: 116 });
  await press("k");
  await printed("key k");
  assert.deepEqual(tab.lines.filter((line) => /^(key|text)/.test(line)), ["key space", "text [ ]", "key f5", "key k"]);
  assert.deepEqual(await tab.value("taken.slice(1, 3)"), [true, true], "space and F5 are kept from the browser");

  // The first tab stays open, so the save cannot have been stored on leaving.
  const first = tab;
  await until("the save", async () => {
    tab = await browser.open(url);
    const stored = await printed("stored ");
    return stored === "k" || void (await tab.close());
  });
  await first.close();
  await press("e");
  assert.match(await printed("Error: "), /^main.lua:\d+: a mistake/);
});

checks.set("a game runs where the browser refuses storage, and the page says so", async () => {
  const refuse = "IDBFactory.prototype.open = () => { throw new Error('refused'); }";
  await visit(`${await serve(pack(game("game", null, { "main.lua": 'print("started")' })))}/index.html`, refuse);
  await printed("started");
  assert.equal(await tab.value("notice.hidden"), false);
});

checks.set("the page shows its progress, and says why it cannot start", async () => {
  const page = pack(game("game", null, { "main.lua": "", "conf.lua": "function love.conf(c) c.modules.window = false x() end" }));
  async function failure(name, answer) {
    await visit(`${await serve(page, (url) => (url.pathname === `/${name}` ? answer : undefined))}/index.html`);
    return shownMessage();
  }
  assert.match(await failure("tileweld.wasm", 404), /cannot start. tileweld.wasm could not be downloaded.*404/);
  assert.match(await failure("love.js", 404), /cannot start. love.js could not be downloaded/);
  assert.match(await failure("game.love", "PK"), /cannot start. game.love is cut off/);
  assert.match(await failure(), /has stopped.*conf.lua:1: attempt to call global 'x'/);
  assert.equal(await tab.value("progress.position"), 1);
  await visit(`file://${page}/index.html`);
  assert.match(await shownMessage(), /only from a web server/);
});

checks.set("packing leaves out hidden and native files, ships licences, and adds under 1 MB", () => {
  const page = pack(carryingGame());
  const names = execFileSync("unzip", ["-Z1", `${page}/game.love`], { encoding: "utf8" });
  assert.deepEqual(names.match(/^\..*|.*\.(dll|so)$/gm).sort(), ["tileweld/core.so", "tileweld/formats.so"]);
  for (const name of ["tileweld", "love.js", "love", "lua5.1", "expat", "emscripten"]) {
    assert.match(fs.readFileSync(`${page}/licences/${name}.txt`, "utf8"), /copyright/i);
  }
  const ours = fs.readdirSync(page).filter((name) => !/^(love\.|licences)/.test(name));
  const bytes = ours.reduce((sum, name) => sum + zlib.gzipSync(fs.readFileSync(`${page}/${name}`)).length, 0);
  console.log(`tileweld adds ${bytes} bytes to the compressed download`);
  assert.ok(bytes < 1e6);
});

checks.set("packing refuses another build of love.js, and a folder that is no game", () => {
  for (const name of ["love.js", "love.wasm"]) {
    const other = game("love.js", null);
    fs.cpSync(`${loveJs}/src/compat`, `${other}/src/compat`, { recursive: true });
    fs.appendFileSync(`${other}/src/compat/${name}`, "\n");
    const { status, stderr, page } = tryToPack("examples/baked", other);
    assert.deepEqual([status, fs.existsSync(page)], [1, false]);
    assert.match(stderr, new RegExp(`${name} is not that of love.js 11.4.1`));
  }
  assert.match(tryToPack("docs").stderr, /There is no main.lua in docs/);
});

// The page's own clock is the wall's, so Chromium is asked for its thread's CPU time.
async function compareCost(name, native) {
  const [count, nativeSeconds] = /^updates (.*)/m.exec(native)[1].split(" ");
  await tab.send("Performance.enable", { timeDomain: "threadTicks" });
  await press("k");
  await printed("updates ");
  const seconds = (await tab.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ScriptDuration").value;
  const [here, there] = [seconds, nativeSeconds].map((total) => ((total / count) * 1000).toFixed(3));
  console.log(`${name}: an update takes ${here} ms, and ${there} ms in LÖVE: ${(seconds / nativeSeconds).toFixed(1)}x`);
}

const isGame = (name) => /function love\.draw/.test(fs.readFileSync(`examples/${name}/main.lua`));
for (const name of fs.readdirSync("examples").filter((name) => fs.existsSync(`examples/${name}/main.lua`) && isGame(name))) {
  checks.set(`examples/${name} looks as it does in LÖVE`, async () => {
    const folder = wrapped(name, "spec/web/example.lua", "example_main.lua");
    const env = { ...process.env, ALSOFT_DRIVERS: "null", XDG_DATA_HOME: work };
    const native = execFileSync("xvfb-run", ["-a", "love", folder], { env, encoding: "utf8", stdio: "pipe" });
    assert.match(native, /^updates /m);
    await play(folder);
    const pictures = [/^picture (.*)/m.exec(native)[1], await printed("picture ")].map((text) => Buffer.from(text, "hex"));
    const differing = pictures[0].filter((value, index) => !(Math.abs(value - pictures[1][index]) <= 4)).length;
    console.log(`${name}: ${differing} of ${pictures[0].length} colour values differ`);
    assert.ok(new Set(pictures[0]).size > 8, "the picture is blank");
    assert.ok(differing < pictures[0].length / 200);
    if (process.env.MEASURE) await compareCost(name, native);
  });
}

async function main() {
  let failed = 0;
  const chosen = [...checks].filter(([name]) => name.includes(process.env.ONLY ?? ""));
  for (const [name, check] of chosen) {
    try {
      await check();
      console.log(`ok ${name}`);
    } catch (error) {
      failed++;
      console.log(`FAILED ${name}\n${error.stack}\n${tab?.lines.map((line) => line.slice(0, 1000)).join("\n")}`);
    }
  }
  await browser.close();
  fs.rmSync(work, { recursive: true });
  console.log(`${chosen.length - failed} passed, ${failed} failed`);
  process.exit(failed > 0 ? 1 : 0);
}

main();
