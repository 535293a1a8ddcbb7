// Builds dist/. `npm pack` runs it. It needs Rust, and installs its other tools inside the checkout.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
const here = dirname(fileURLToPath(import.meta.url));
const crate = join(here, "../../..");
const built = join(crate, "target");

/**
 * Its output goes to standard error, since that of `npm pack` is the tarball's name.
 * @param {string} program
 * @param {string[]} options
 */
function run(program, options, cwd = crate) {
  const isAScript = process.platform === "win32" && program === "npm";
  execFileSync(program, options, { cwd, stdio: ["ignore", 2, 2], shell: isAScript });
}

/**
 * What a program prints, or nothing if it is not there.
 * @param {string} program
 * @param {string[]} options
 */
function ask(program, options) {
  return spawnSync(program, options, { encoding: "utf8" }).stdout?.trim() ?? "";
}

/** It must be of just the version of the wasm-bindgen crate. */
function wasmBindgen() {
  const lock = readFileSync(join(crate, "Cargo.lock"), "utf8");
  const version = /name = "wasm-bindgen"\r?\nversion = "(.+)"/.exec(lock)?.[1] ?? "";
  const tools = join(built, "tools");
  const own = join(tools, "bin", "wasm-bindgen");
  const found = ["wasm-bindgen", own].find((program) => ask(program, ["--version"]) === `wasm-bindgen ${version}`);
  if (found === undefined) {
    // Unoptimised, it is far sooner built and fast enough.
    run("cargo", [
      "install",
      "--debug",
      "--force",
      `wasm-bindgen-cli@${version}`,
      "--bin=wasm-bindgen",
      `--root=${tools}`,
    ]);
  }
  return found ?? own;
}

const sysroot = ask("rustc", ["--print", "sysroot"]);
if (sysroot === "") {
  console.error("Building cushionlab needs Rust 1.95 or later, with rustup: https://rustup.rs");
  process.exit(1);
}
if (!existsSync(join(sysroot, "lib/rustlib", TARGET))) {
  run("rustup", ["target", "add", TARGET]);
}
if (!existsSync(join(here, "node_modules/typescript"))) {
  run("npm", ["ci", "--include=dev", "--no-dry-run", "--no-audit", "--no-fund"], here);
}
const generator = wasmBindgen();
run("cargo", [
  "rustc",
  "--locked",
  "--lib",
  "--crate-type=cdylib",
  "--no-default-features",
  "--features=js",
  "--profile=web",
  `--target=${TARGET}`,
  `--target-dir=${built}`,
  `--config=target.${TARGET}.rustflags=['-Ctarget-feature=+simd128']`,
  "--",
  // Less inlining takes a tenth off the size, mostly in reading JSON, and adds about a twentieth to a shot's time.
  "-Cllvm-args=-inline-threshold=60",
  "-Cllvm-args=-inlinehint-threshold=200",
]);
rmSync(join(here, "dist"), { recursive: true, force: true });
run(generator, [
  "--target=web",
  "--remove-name-section",
  "--out-name=engine",
  `--out-dir=${join(here, "dist")}`,
  join(built, TARGET, "web/cushionlab.wasm"),
]);
run(process.execPath, [join(here, "node_modules/typescript/bin/tsc")], here);
