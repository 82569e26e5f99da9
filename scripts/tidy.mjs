// Runs clang-tidy on the files that it is given, by the release build's commands. Most of its time goes to headers, so
// files that the build compiles at once are checked at once. They are joined end to end, since the analyzer passes over
// what is included.

import { spawn } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, dirname, relative, resolve } from "node:path";

/** @typedef {{ file: string, directory: string, command: string }} Command */
/** @typedef {{ entry: Command, sources: string[], texts: string[] }} Job */

const folder = resolve("build/tidy");
const unchecked = new Set(process.argv.slice(2).map((name) => resolve(name)));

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
  // Clang cannot read g++'s precompiled headers, and lacks some of its options.
  const command = entry.command
    .replace(/ -include \S*cmake_pch\S*| -fpch-preprocess| -fstack-reuse=none| -Wno-subobject-linkage/g, "")
    .replace(/ -c .*/, ` -iquote ${home} -c ${file}`);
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
writeFileSync(`${folder}/compile_commands.json`, JSON.stringify(jobs.map((job) => job.entry)));

async function work() {
  for (let job = jobs.pop(); job; job = jobs.pop()) await check(job);
}
await Promise.all(Array.from({ length: availableParallelism() }, work));
