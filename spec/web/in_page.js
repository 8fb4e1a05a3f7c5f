// Follows love.js on the page of runner/. It runs the spec file that the server names, reports, and loads the page anew.
{
  const startLove = Love;
  const lines = [];
  alert = (text) => lines.push(text);

  async function report() {
    await fetch("/report", { method: "POST", body: lines.join("\n") });
    location.reload();
  }

  Love = async (Module) => {
    const spec = await (await fetch("/next", { method: "POST" })).text();
    const sizes = await (await fetch("/files.json")).json();
    const bytes = await (await fetch("/files.bin")).arrayBuffer();
    if (!spec) return;

    Module.arguments.push("--exclude-tags=posix,box2d", spec);
    Module.print = Module.printErr = (line) => lines.push(line);
    Module.preRun.push(({ FS }) => {
      let at = 0;
      for (const [path, size] of sizes) {
        FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
        FS.writeFile(path, new Uint8Array(bytes, at, size));
        at += size;
      }
      FS.chdir("/checkout");
    });

    const instantiate = Module.instantiateWasm;
    Module.instantiateWasm = (imports, onInstance) => {
      imports.env.system = (command) => {
        try {
          Module.FS.mkdir(/^mkdir (.*)/.exec(textAt(imports.env.memory, command))[1]);
          return 0;
        } catch {
          return 1;
        }
      };
      return instantiate(imports, onInstance);
    };
    startLove(Module);
  };

  // The page says so when the game has ended, and when it has crashed.
  const message = document.getElementById("message");
  new MutationObserver(() => report(lines.push(message.textContent))).observe(message, { childList: true });
}
