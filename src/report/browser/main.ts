import { samplesOf } from "./answers.js";
import { button, download, downloadCsv, payloadOf, toolbar } from "./data.js";
import { enhanceTable } from "./tables.js";

// The script of a published page. The page reads fully without it.

for (const section of document.querySelectorAll("main > section")) {
  for (const [index, frame] of section.querySelectorAll(".rows").entries()) enhanceTable(section, frame, index);

  for (const [index, figure] of section.querySelectorAll("figure").entries()) {
    const name = `${section.id}-chart-${index + 1}`;
    const svg = () => download(`${name}.svg`, new XMLSerializer().serializeToString(figure.querySelector("svg")!));
    const spec = async () =>
      download(`${name}.vl.json`, JSON.stringify((await payloadOf(section)).specs![index], null, 2));
    figure.append(toolbar(button("SVG", svg), button("Vega-Lite", spec)));
  }

  if (section.classList.contains("experiment")) {
    section.append(
      toolbar(button("All samples as CSV", async () => downloadCsv("samples", (await samplesOf(section)).samples))),
    );
  }
}

// Vega describes each mark for screen readers, and that description is the tooltip.
const tooltip = Object.assign(document.createElement("div"), {
  className: "tooltip",
  hidden: true,
  ariaHidden: "true",
});
document.body.append(tooltip);
document.addEventListener("pointermove", ({ target, clientX, clientY }) => {
  const description = (target as Element).closest?.("svg .role-mark > [aria-label]")?.getAttribute("aria-label");
  tooltip.hidden = !description;
  if (!description) return;
  tooltip.textContent = description.replaceAll("; ", "\n");
  tooltip.style.left = `${Math.max(0, Math.min(clientX + 12, innerWidth - tooltip.offsetWidth - 20))}px`;
  tooltip.style.top = `${Math.min(clientY + 12, innerHeight - tooltip.offsetHeight)}px`;
});

// Paper cannot unfold anything.
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll<HTMLDetailsElement>(".experiment details")) details.open = true;
});
