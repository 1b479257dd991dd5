import { standaloneSvg } from "../downloads.js";
import { openAnswers } from "./answers.js";
import { button, download, element, payloadOf, toolbar } from "./data.js";

export function enhanceChart(section: HTMLElement, figure: Element, index: number): void {
  const title = figure.querySelector("figcaption strong")?.textContent ?? "";
  const heading = title && `${section.querySelector("h2")!.textContent}: ${title}`;
  const save = (extension: string, text: string) => download(section, title || "chart", extension, text);
  const svg = () =>
    save("svg", standaloneSvg(new XMLSerializer().serializeToString(figure.querySelector("svg")!), heading));
  const spec = async () => {
    const titled = { ...(heading && { title: heading }), ...(await payloadOf(section)).specs![index] };
    save("vl.json", JSON.stringify(titled, null, 2));
  };
  figure.append(toolbar(button("SVG", svg), button("Vega-Lite", spec)));
}

/** A mark's description for screen readers is its tooltip. A finger cannot hover, so its first tap only shows that. */
export function followPointer(): void {
  const tooltip = element("div", { className: "tooltip", hidden: true, ariaHidden: "true" });
  document.body.append(tooltip);
  let [byFinger, tapped]: [boolean, Element | null] = [false, null];

  const markAt = ({ target }: Event) =>
    (target as Element).closest<SVGElement>("svg :is(.role-mark, .role-axis-label) > [aria-label]");
  const opens = (mark: SVGElement | null) => mark?.matches(".experiment [data-item]");

  function describe(mark: SVGElement | null, { clientX, clientY }: MouseEvent): void {
    tooltip.hidden = !mark;
    if (!mark) return;
    const description = mark.getAttribute("aria-label")!;
    const lines = description.includes("\n") ? description : description.replaceAll("; ", "\n");
    tooltip.textContent = byFinger && opens(mark) ? `${lines}\nTap again for the answers.` : lines;
    tooltip.style.left = "0";
    tooltip.style.left = `${Math.max(0, Math.min(clientX + 12, innerWidth - tooltip.offsetWidth - 20))}px`;
    tooltip.style.top = `${Math.min(clientY + 16, innerHeight - tooltip.offsetHeight)}px`;
  }

  addEventListener("pointerdown", ({ pointerType }) => {
    byFinger = pointerType === "touch";
  });
  addEventListener("pointermove", (event) => event.pointerType !== "touch" && describe(markAt(event), event));
  addEventListener("scroll", () => tooltip.toggleAttribute("hidden", true));
  addEventListener("click", (event) => {
    const mark = markAt(event);
    const open = opens(mark) && (!byFinger || mark === tapped);
    tapped = mark;
    describe(open ? null : mark, event);
    if (open) openAnswers(mark!);
  });
}
