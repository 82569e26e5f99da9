// The Chromium that is on the PATH, for the tests beside this file.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { PATIENCE_MILLISECONDS } from "./served.mjs";

export function launchBrowser() {
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  assert(executablePath, "there is no chromium on the PATH");
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync"];
  return chromium.launch({ executablePath, args: [...args, "--use-angle=swiftshader", "--enable-unsafe-swiftshader"] });
}

/** Opens a page. `faults` gathers its errors, its dialogs, and what it asks of any but the given origins. */
export async function openPage(browser, viewport, url, origins, options = {}) {
  const page = await browser.newPage({ viewport, ...options });
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  const faults = [];
  await page.route(
    (asked) => !origins.includes(asked.origin),
    (route) => {
      faults.push(`asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => {
    faults.push(`showed a dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  await page.goto(url);
  return { page, faults };
}
