import { samplesOf } from "./answers.js";
import { enhanceChart, followPointer } from "./charts.js";
import { button, downloadCsv, toolbar } from "./data.js";
import { enhanceTable } from "./tables.js";

// The script of a published page. The page reads fully without it.

document.body.classList.add("scripted");
followPointer();

for (const section of document.querySelectorAll<HTMLElement>("main > section")) {
  for (const [index, frame] of section.querySelectorAll(".rows").entries()) enhanceTable(section, frame, index);
  for (const [index, figure] of section.querySelectorAll("figure").entries()) enhanceChart(section, figure, index);
}

for (const source of document.querySelectorAll<HTMLElement>("[data-of]")) {
  const section = document.getElementById(source.dataset.of!)!;
  source.append(
    toolbar(button("All samples as CSV", async () => downloadCsv(section, "samples", await samplesOf(section)))),
  );
}

// The contents mark the last heading that has passed the upper third of the window.
const links = [...document.querySelectorAll<HTMLAnchorElement>("nav a")];
function markPlace(): void {
  const passed = links.filter(
    ({ hash }) => document.querySelector(hash)!.getBoundingClientRect().top < innerHeight / 3,
  );
  for (const link of links) link.ariaCurrent = link === (passed.at(-1) ?? links[0]) ? "location" : null;
}
addEventListener("scroll", markPlace);
markPlace();

// Paper cannot unfold anything. The style sheet does the same in browsers that let it.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  for (const details of closed) details.toggleAttribute("open");
  addEventListener(
    "afterprint",
    () => {
      for (const details of closed) details.removeAttribute("open");
    },
    { once: true },
  );
});
