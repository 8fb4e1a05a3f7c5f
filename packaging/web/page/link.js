// Joins tileweld.wasm to love.wasm, in one memory with one stack, heap and table of functions.
"use strict";

function textAt(memory, address) {
  const bytes = new Uint8Array(memory.buffer, address);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

// What tileweld.wasm may import. `host` is what love.wasm imports, and `love` what it exports.
function tileweldImports(host, love) {
  const { malloc, realloc, free, __stack_pointer } = love;
  const imports = { malloc, realloc, free, __stack_pointer, emscripten_builtin_malloc: malloc };
  const sameName = `memory __cxa_free_exception abort exit time gettimeofday emscripten_longjmp emscripten_memcpy_big
    environ_get environ_sizes_get fd_close fd_read fd_write`;
  for (const name of sameName.split(/\s+/)) imports[name] = host[name];
  for (const name of ["open", "getdents64", "stat64", "fstat64", "lstat64"]) {
    imports[`__syscall_${name}`] = host[`__sys_${name}`];
  }
  const NO_SUCH_CALL = -52;
  return Object.assign(imports, {
    __indirect_function_table: host.table,
    __assert_fail(condition, file, line) {
      throw new Error(`${textAt(host.memory, file)}:${line}: ${textAt(host.memory, condition)} does not hold`);
    },
    __syscall_fstatat64: () => NO_SUCH_CALL,
    fd_seek: (file, offset, from, result) => host.fd_seek(file, Number(offset & 0xffffffffn), Number(offset >> 32n), from, result),
  });
}

// LÖVE was built here without its `catch` blocks, so its exceptions, which arrive as addresses, would leave Lua broken.
// This makes a Lua error of each. It also remembers the functions, since asking the table is slow.
function protectedCaller(host, tileweld) {
  const functions = [];
  return (index, state, data, stackPointer) => {
    try {
      (functions[index] ??= host.table.get(index))(state, data);
    } catch (thrown) {
      if (typeof thrown === "number") tileweld.twweb_raise(state, thrown, stackPointer);
      throw thrown;
    }
  };
}

// Starts both modules, and returns love.wasm's instance. `needs` is the memory and the table slots that ours takes.
async function linkTileweld(Module, host, loveCode, tileweldCode, needs) {
  // LÖVE finds the empty files tileweld/core.so and formats.so, and asks dlopen for them as for any native module.
  const openers = {};
  host.dlopen = (path) => openers[/\/tileweld\/(\w+)\.so$/.exec(textAt(host.memory, path))?.[1]] ?? 0;
  host.dlsym = (opener) => opener;
  host.dlclose = host.dlerror = () => 0;

  const love = await WebAssembly.instantiate(loveCode, { env: host, wasi_snapshot_preview1: host });

  // Before love.js has started, this memory comes from in front of its heap, aligned to 16 bytes.
  // bridge.c counts on that.
  const imports = tileweldImports(host, love.exports);
  imports.__memory_base = Module.getMemory(needs.bytes);
  imports.__table_base = host.table.grow(needs.slots);

  // C takes the address of a function by its place in the table.
  const addresses = {};
  for (const name of ["malloc", "realloc", "free"]) {
    addresses[name] = new WebAssembly.Global({ value: "i32", mutable: true }, host.table.grow(1));
    host.table.set(addresses[name].value, imports[name]);
  }

  const { exports } = await WebAssembly.instantiate(tileweldCode, {
    env: imports,
    wasi_snapshot_preview1: imports,
    "GOT.func": addresses,
  });
  openers.core = exports.twweb_core();
  openers.formats = exports.twweb_formats();
  Module.callProtected = protectedCaller(host, exports);
  Module.onRuntimeInitialized = exports.__wasm_call_ctors; // Not sooner, as it calls malloc.
  return love;
}

if (typeof module === "object") module.exports = { tileweldImports };
