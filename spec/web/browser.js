// A headless Chromium or Firefox, and a server on this computer for it, since no browser runs WebAssembly from a file.
const { spawn } = require("child_process");
const fs = require("fs");
const http = require("http");
const os = require("os");
const path = require("path");

const TYPES = { ".html": "text/html", ".js": "text/javascript" };

// Serves a folder, with no special headers. `intercept(url, body)` may give an answer, or a status, in a file's place.
async function serve(folder, intercept = () => undefined) {
  const server = http.createServer(async (request, response) => {
    const parts = [];
    for await (const part of request) parts.push(part);
    const url = new URL(request.url, "http://127.0.0.1");
    const file = path.join(folder, url.pathname);
    const answer = intercept(url, Buffer.concat(parts).toString()) ?? (fs.existsSync(file) ? fs.readFileSync(file) : 404);
    const isStatus = typeof answer === "number";
    response.writeHead(isStatus ? answer : 200, { "Content-Type": TYPES[path.extname(file)] ?? "application/octet-stream" });
    response.end(isStatus ? "" : answer);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return `http://127.0.0.1:${server.address().port}`;
}

// Both are kept from every host but this one.
function chromiumFlags(profile) {
  const flags = `--headless --no-first-run --no-proxy-server --disable-quic --disable-background-networking --disable-sync
    --disable-component-update --use-angle=swiftshader --enable-unsafe-swiftshader --remote-debugging-pipe`.split(/\s+/);
  flags.push("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", `--user-data-dir=${profile}`);
  return process.getuid?.() === 0 ? [...flags, "--no-sandbox"] : flags; // Its sandbox does not start as root.
}

function firefoxFlags(profile) {
  const settings = { "network.dns.disabled": true, "network.proxy.type": 0, "dom.max_script_run_time": 0, "webgl.force-enabled": true };
  const lines = Object.entries(settings).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  fs.writeFileSync(path.join(profile, "user.js"), lines.join(""));
  return ["--headless", "--no-remote", "--profile", profile];
}

class Browser {
  constructor(program, url) {
    const profile = fs.mkdtempSync(path.join(os.tmpdir(), "tileweld-"));
    const flags = (/firefox/.test(program) ? firefoxFlags : chromiumFlags)(profile);
    this.process = spawn(program, [...flags, url], { stdio: ["ignore", "pipe", "ignore", "pipe", "pipe"] });
    this.process.stdout.resume(); // It closes once the browser's last process has ended.
    this.closed = new Promise((resolve) => this.process.on("close", resolve)).then(() =>
      fs.rmSync(profile, { recursive: true, force: true, maxRetries: 10 }),
    );
    this.waiting = new Map();
    this.onEvent = () => {};
    let rest = "";
    this.process.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (rest + text).split("\0");
      rest = messages.pop();
      for (const message of messages.map((json) => JSON.parse(json))) (this.waiting.get(message.id) ?? this.onEvent)(message);
    });
  }

  // One command of Chromium's DevTools protocol. Firefox has none.
  send(method, params, sessionId) {
    const id = this.waiting.size + 1;
    this.process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return new Promise((resolve, reject) => {
      this.waiting.set(id, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
    });
  }

  // A new tab. Its `lines` gather what it prints, and its dialogs.
  async open(url, scriptBefore = "") {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await this.send("Target.attachToTarget", { targetId, flatten: true });
    const send = (method, params) => this.send(method, params, sessionId);
    const lines = [];
    this.onEvent = ({ method, params }) => {
      if (method === "Runtime.consoleAPICalled") lines.push(params.args.map((one) => one.value ?? one.description).join(" "));
      if (method === "Runtime.exceptionThrown") lines.push(`Thrown: ${params.exceptionDetails.exception?.description}`);
      if (method === "Page.javascriptDialogOpening") {
        lines.push(`Dialog: ${params.message}`);
        send("Page.handleJavaScriptDialog", { accept: true });
      }
    };
    await Promise.all([send("Runtime.enable"), send("Page.enable")]);
    await send("Emulation.setDeviceMetricsOverride", { width: 1280, height: 800, deviceScaleFactor: 1, mobile: false });
    await send("Page.addScriptToEvaluateOnNewDocument", { source: scriptBefore });
    await send("Page.navigate", { url });
    const value = async (expression) =>
      (await send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true })).result.value;
    return { send, lines, value, close: () => this.send("Target.closeTarget", { targetId }) };
  }

  close() {
    this.process.kill();
    return this.closed;
  }
}

module.exports = { Browser, serve };
