import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** The first of these programs that is installed. */
export const onPath = (...names) =>
  process.env.PATH.split(delimiter)
    .flatMap((dir) => names.map((name) => join(dir, name)))
    .find(existsSync);

export const findChromium = () =>
  [process.env.CHROMIUM, onPath("chromium", "chromium-browser", "google-chrome"), chromium.executablePath()].find(
    (path) => path && existsSync(path),
  );

export const launch = () =>
  chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
  });
