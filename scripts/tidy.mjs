// Runs clang-tidy on the files that it is given, by the release build's commands. Most of its time goes to headers, so
// files that the build compiles at once are checked at once. They are joined end to end, since the analyzer passes over
// what is included. The headers that the build precompiles are precompiled here too.

import { execSync, spawn } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, dirname, relative, resolve } from "node:path";

/** @typedef {{ file: string, directory: string, command: string }} Command */
/** @typedef {{ entry: Command, sources: string[], texts: string[] }} Job */

const folder = resolve("build/tidy");
const unchecked = new Set(process.argv.slice(2).map((name) => resolve(name)));

/**
 * Returns a command without the options that clang lacks, and with clang's precompiled headers in place of g++'s.
 * Clang also refuses those headers at another optimization level, or with another definition of a macro.
 * @param {string} command
 */
function forClang(command) {
  return command
    .replace(/ -fpch-preprocess| -fstack-reuse=none| -Wno-subobject-linkage| -O2| -DGTEST_HAS_PTHREAD=1/g, "")
    .replace(/ -include \S*\/(\w+)\.dir\/cmake_pch\.hxx/, ` -include-pch ${folder}/$1.pch`);
}

/** @param {Command} entry */
function precompile({ file, command }) {
  const [, flags, output] = /^\S+ (.*) -include-pch (\S+)/.exec(forClang(command)) ?? [];
  execSync(`clang++-22 ${flags} -w -fpch-instantiate-templates -o '${output}' '${file.replace(/\.cxx$/, "")}'`);
}

/**
 * @param {Command} entry
 * @returns {Job[]}
 */
function jobsOf(entry) {
  const joined = entry.file.includes("/Unity/");
  const names = joined ? (readFileSync(entry.file, "utf8").match(/(?<=#include ").*(?=")/g) ?? []) : [entry.file];
  const sources = names.filter((name) => unchecked.delete(name));
  if (sources.length === 0) return [];
  const seen = new Set();
  const texts = sources.map((source) => {
    const text = readFileSync(source, "utf8");
    const rest = text.replace(/^#include .*/gm, (line) => (seen.has(line) ? "" : line));
    text.match(/^#include .*/gm)?.forEach((line) => seen.add(line));
    return rest;
  });
  const home = dirname(sources[0]);
  let file = sources[0];
  if (sources.length > 1) {
    file = resolve(folder, relative(".", home), `joined_${basename(file)}`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, texts.join(""));
  }
  const command = forClang(entry.command).replace(/ -c .*/, ` -iquote ${home} -c ${file}`);
  return [{ entry: { ...entry, file, command }, sources, texts }];
}

/**
 * The source and the line that a line of the joined file came from.
 * @param {Job} job
 * @param {number} line
 */
function origin({ sources, texts }, line) {
  let index = 0;
  for (let lines; line > (lines = texts[index].split("\n").length - 1); index++) line -= lines;
  return `${sources[index]}:${line}`;
}

/**
 * @param {Job} job
 * @returns {Promise<void>}
 */
function check(job) {
  return new Promise((done, fail) => {
    const child = spawn("clang-tidy-22", ["-p", folder, "--quiet", "--experimental-custom-checks", job.entry.file]);
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (bytes) => (output += bytes));
    child.on("error", fail).on("close", (status) => {
      if (status !== 0) {
        console.error(output.replace(/\S*\/joined_\w+\.cpp:(\d+)/g, (_, line) => origin(job, Number(line))));
        process.exitCode = 1;
      }
      done();
    });
  });
}

rmSync(folder, { recursive: true, force: true });
cpSync("tests/.clang-tidy", `${folder}/tests/.clang-tidy`);
/** @type {Command[]} */
const commands = JSON.parse(readFileSync("build/release/compile_commands.json", "utf8"));
const jobs = commands.flatMap(jobsOf).sort((a, b) => a.texts.join("").length - b.texts.join("").length);
if (unchecked.size > 0) throw new Error(`the build has no ${[...unchecked].join(", ")}`);
commands.filter((entry) => entry.file.endsWith("cmake_pch.hxx.cxx")).forEach(precompile);
writeFileSync(`${folder}/compile_commands.json`, JSON.stringify(jobs.map((job) => job.entry)));

async function work() {
  for (let job = jobs.pop(); job; job = jobs.pop()) await check(job);
}
await Promise.all(Array.from({ length: availableParallelism() }, work));
