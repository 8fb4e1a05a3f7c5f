// Runs spec files in a browser, each in a page of its own, and prints the sum of their counts.
// Usage: node specs.js BROWSER JOBS PAGE_FOLDER SPEC_FILE..., where the page is that of runner/.
const fs = require("fs");
const path = require("path");
const { Browser, serve } = require("./browser.js");

const [program, jobs, page, ...queue] = process.argv.slice(2);
const SECONDS_A_FILE = 300;
const BUSTED = "busted busted.lua cliargs cliargs.lua dkjson.lua luassert mediator.lua pl say".split(" ");

// The files that the page gets, as [path there, bytes].
const files = [];
function add(from, to) {
  if (!fs.statSync(from).isDirectory()) return files.push([to, fs.readFileSync(from)]);
  for (const name of fs.readdirSync(from)) add(path.join(from, name), `${to}/${name}`);
}
for (const name of ["spec", "examples", "docs", "README.md"]) add(name, `/checkout/${name}`);
for (const name of BUSTED) add(`/usr/share/lua/5.1/${name}`, `/busted/${name}`);
if (process.env.TILEWELD_DATA) {
  for (const name of ["maps", "vectors", "paths"]) add(path.join(process.env.TILEWELD_DATA, name), `/data/${name}`);
}

const ANSWERS = {
  "/files.json": JSON.stringify(files.map(([name, bytes]) => [name, bytes.length])),
  "/files.bin": Buffer.concat(files.map(([, bytes]) => bytes)),
  "/love.js": `${fs.readFileSync(`${page}/love.js`)}\n${fs.readFileSync(`${__dirname}/in_page.js`)}`,
};

const total = { passed: 0, failed: 0, skipped: 0 };

function count(spec, output, seconds) {
  const counts = /^(\d+) success\w* \/ (\d+) failure\w* \/ (\d+) error\w* \/ (\d+) pending/m.exec(output);
  const [passed, failures, errors, skipped] = counts ? counts.slice(1).map(Number) : [0, 1, 0, 0];
  total.passed += passed;
  total.failed += failures + errors;
  total.skipped += skipped;
  console.log(`${failures + errors > 0 ? `${output}\nFAILED` : "ok"} ${spec}: ${passed} in ${seconds.toFixed(1)} s`);
}

// One browser takes files until none is left, or until one hangs it.
async function work() {
  let spec = queue.shift();
  let began, timer, finish;
  const finished = new Promise((resolve) => (finish = resolve));
  function startClock() {
    clearTimeout(timer);
    began = Date.now();
    timer = setTimeout(() => finish(count(spec, "The browser did not answer.", SECONDS_A_FILE)), SECONDS_A_FILE * 1000);
  }
  const address = await serve(page, (url, body) => {
    if (url.pathname === "/report") {
      count(spec, body, (Date.now() - began) / 1000);
      spec = queue.shift();
      startClock();
      if (!spec) finish();
      return "";
    }
    return url.pathname === "/next" ? (spec ?? "") : ANSWERS[url.pathname];
  });
  startClock();
  const browser = new Browser(program, `${address}/index.html`);
  await Promise.race([finished, browser.closed.then(() => spec && timer && count(spec, "The browser ended.", 0))]);
  timer = clearTimeout(timer);
  await browser.close();
}

async function workUntilDone() {
  while (queue.length > 0) await work();
}

Promise.all(Array.from({ length: jobs }, workUntilDone)).then(() => {
  console.log(`${total.passed} passed, ${total.failed} failed, ${total.skipped} skipped`);
  process.exit(total.failed > 0 ? 1 : 0);
});
