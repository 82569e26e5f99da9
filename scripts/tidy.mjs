// Runs clang-tidy on the files that it is given, by the release build's commands. Most of its time goes to headers, so
// a target's files are checked several at once, joined end to end. If that finds anything, each is checked by itself,
// and only that counts.

import { spawn } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, relative, resolve } from "node:path";

/** @typedef {{ file: string, directory: string, command: string }} Command */
/** @typedef {{ entry: Command, text: string, words: Set<string>, own: string[] }} Source */

const folder = resolve("build/tidy");
const mostInAPack = 8;

/**
 * With all the words that it has, and the names that it declares in unnamed namespaces.
 * @param {Command} entry
 * @returns {Source}
 */
function read(entry) {
  const text = readFileSync(entry.file, "utf8");
  const code = text.replace(/\/\/.*/g, "");
  const hidden = text.match(/^namespace \{$[^]*?^\} {2}\/\/ namespace$/gm) ?? [];
  const declared = /^(?:(?:class|struct|enum class|enum|using) (\w+)|(?!TEST)[\w[][^(={\n]*? [*&]?(\w+) ?[(={])/gm;
  const own = [...hidden.join("").matchAll(declared)].map((match) => match[1] ?? match[2]);
  return { entry, text, words: new Set(code.match(/\w+/g)), own };
}

/**
 * Whether joining them changes the meaning of neither.
 * @param {Source} a
 * @param {Source} b
 */
function fit(a, b) {
  const flags = (/** @type {Source} */ { entry }) => dirname(entry.file) + entry.command.replace(/ -o .*/, "");
  const special = /^#define|^#undef|^using namespace|^int main|^extern "C" int LLVM/m;
  return (
    flags(a) === flags(b) &&
    a.entry.file.endsWith(".cpp") &&
    !special.test(a.text + b.text) &&
    !a.own.some((name) => b.own.includes(name) || (b.words.has(name) && /^[A-Z]/.test(name))) &&
    !b.own.some((name) => a.words.has(name) && /^[A-Z]/.test(name))
  );
}

/**
 * @param {Source[]} pack
 * @param {number} number
 * @returns {Command}
 */
function join(pack, number) {
  const { entry } = pack[0];
  if (pack.length === 1) return entry;
  const file = resolve(folder, relative(".", dirname(entry.file)), `pack${number}.cpp`);
  const seen = new Set();
  const texts = pack.map(({ text }) => {
    const includes = text.match(/^#include .*/gm) ?? [];
    const rest = text.replace(/^#include .*/gm, (line) => (seen.has(line) ? "" : line));
    includes.forEach((line) => seen.add(line));
    return rest;
  });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, texts.join(""));
  return { ...entry, file, command: entry.command.replace(/ -c .*/, ` -iquote ${dirname(entry.file)} -c ${file}`) };
}

/**
 * Gives what it has to say against a file, if anything.
 * @param {string} file
 * @returns {Promise<string | undefined>}
 */
function check(file) {
  return new Promise((done, fail) => {
    const child = spawn("clang-tidy-22", ["-p", folder, "--quiet", file]);
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (bytes) => (output += bytes));
    child.on("error", fail).on("close", (status) => done(status === 0 ? undefined : output));
  });
}

/** @type {Command[]} */
const commands = JSON.parse(readFileSync("build/release/compile_commands.json", "utf8"));
// Clang cannot read g++'s precompiled headers.
for (const entry of commands) entry.command = entry.command.replace(/ -include \S*cmake_pch\S*| -fpch-preprocess/g, "");
/** @type {Source[][]} */
const packs = [];
for (const name of process.argv.slice(2)) {
  const entry = commands.find(({ file }) => file === resolve(name));
  if (!entry) throw new Error(`the build has no ${name}`);
  const source = read(entry);
  const pack = packs.find((others) => others.length < mostInAPack && others.every((other) => fit(other, source)));
  if (pack) pack.push(source);
  else packs.push([source]);
}
rmSync(folder, { recursive: true, force: true });
cpSync("tests/.clang-tidy", `${folder}/tests/.clang-tidy`);
const jobs = packs.sort((a, b) => a.length - b.length).map((pack, number) => ({ pack, joined: join(pack, number) }));
const joined = jobs.filter(({ pack }) => pack.length > 1).map((job) => job.joined);
writeFileSync(`${folder}/compile_commands.json`, JSON.stringify([...commands, ...joined]));

async function work() {
  for (let job = jobs.pop(); job; job = jobs.pop()) {
    const findings = await check(job.joined.file);
    if (findings === undefined) continue;
    if (job.pack.length > 1) {
      console.log(`Checking ${job.pack.length} files one by one, after: ${findings.match(/.*error.*/)?.[0]}`);
      jobs.push(...job.pack.map((source) => ({ pack: [source], joined: source.entry })));
    } else {
      console.error(findings);
      process.exitCode = 1;
    }
  }
}
await Promise.all(Array.from({ length: availableParallelism() }, work));
