// Downloads the game, shows how far that has come, starts it, and says why if it cannot go on.
"use strict";

const settings = JSON.parse(document.getElementById("settings").textContent);
const [canvas, panel, message, progress, notice] = ["canvas", "panel", "message", "progress", "notice"].map((id) =>
  document.getElementById(id),
);

let stopped = false;

// The first reason stays, since later ones follow from it.
function stop(reason) {
  if (stopped) return;
  stopped = true;
  message.textContent = reason;
  panel.hidden = false;
  progress.hidden = true;
}

async function download(name) {
  const response = await fetch(`${name}?${settings.version}`).catch(() => {
    throw new Error(`${name} could not be downloaded. Check the connection, and load the page again.`);
  });
  if (!response.ok) throw new Error(`${name} could not be downloaded: the server answered ${response.status}.`);
  const parts = [];
  for (const reader = response.body.getReader(); ; ) {
    const { done, value } = await reader.read();
    if (done) break;
    parts.push(value);
    progress.value += value.length;
  }
  const bytes = await new Blob(parts).arrayBuffer();
  if (bytes.byteLength !== settings.sizes[name]) throw new Error(`${name} is cut off, or belongs to another version.`);
  return bytes;
}

function onStorageError(error) {
  console.warn(`Saves are not stored: ${error}`);
  notice.hidden = false;
}

// love.js stores the save directory only while the page is closing, which a browser does not wait for.
function storeSavesAsWritten(FS) {
  let changed = false;
  let storing = false;
  function store() {
    changed = false;
    FS.syncfs(false, (error) => {
      if (error) onStorageError(error);
      storing = changed;
      if (changed) store();
    });
  }
  function onChange(path) {
    if (!path.startsWith("/home/")) return;
    changed = true;
    if (!storing) setTimeout(store);
    storing = true;
  }
  const { WRITE } = FS.tracking.openFlags;
  FS.trackingDelegate.onOpenFile = (path, flags) => flags & WRITE && onChange(path);
  FS.trackingDelegate.onWriteToFile = FS.trackingDelegate.onDeletePath = FS.trackingDelegate.onMovePath = onChange;
}

async function start() {
  if (location.protocol === "file:") throw new Error("A browser runs it only from a web server, not from a folder.");
  if (typeof WebAssembly !== "object") throw new Error("This browser has no WebAssembly, or it is turned off.");
  if (typeof Love !== "function") throw new Error("love.js could not be downloaded.");
  progress.max = Object.values(settings.sizes).reduce((sum, size) => sum + size);
  const compile = async (name) => WebAssembly.compile(await download(name));
  const [loveCode, tileweldCode, game] = await Promise.all([
    compile("love.wasm"),
    compile("tileweld.wasm"),
    download("game.love"),
  ]);

  let lastError;
  const Module = {
    canvas,
    onStorageError,
    // A game that names no identity has its save directory named after this file.
    arguments: [`/${settings.name}.love`],
    print(line) {
      console.log(line);
      if (line.startsWith("Error: ")) lastError = line;
    },
    preRun: [
      () => {
        Module.FS.createDataFile("/", `${settings.name}.love`, new Uint8Array(game), true, false, true);
        storeSavesAsWritten(Module.FS);
      },
    ],
    postRun: [() => (panel.hidden = !stopped)],
    instantiateWasm({ env }, onInstance) {
      // love.js opens a dialog for every exception in LÖVE, even one that the game catches.
      env.emscripten_run_script = () => {};
      const endLoop = env.emscripten_cancel_main_loop;
      env.emscripten_cancel_main_loop = () => {
        endLoop();
        stop(lastError ? `The game has stopped. ${lastError}` : "The game has ended. Load the page again to play.");
      };
      linkTileweld(Module, env, loveCode, tileweldCode, settings.needs).then(onInstance).catch(cannotStart);
      return {};
    },
  };
  Love(Module);
}

function cannotStart(error) {
  console.error(error);
  stop(`The game cannot start. ${error.message ?? error}`);
}

addEventListener("error", (event) => stop(`The game has stopped. ${event.message}`));
canvas.addEventListener("webglcontextlost", () => stop("The game has lost its graphics. Load the page again."));
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
// Inside a host's frame, the game gets the keys only once it has the focus.
addEventListener("pointerdown", () => focus());
// These keys are the game's: the browser would scroll, or load the page anew. It keeps F11 and F12.
addEventListener("keydown", (event) => !stopped && /^(Arrow.*|F\d|F10)$/.test(event.code) && event.preventDefault());
focus();
start().catch(cannotStart);
