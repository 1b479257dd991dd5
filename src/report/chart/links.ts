import { obtain } from "../../base/collections.js";
import { html } from "../html.js";

// Vega writes no data into its SVG. So each mark that stands for an item gets a numbered role before it is drawn, and
// that role is then exchanged for the attributes by which the page opens the item's answers.

/** What we use of a mark or an item in Vega's scene graph. */
export interface SceneNode {
  role?: string;
  items?: SceneNode[];
  datum?: Record<string, unknown>;
  align?: string;
  description?: string;
  ariaRole?: string;
}

interface Link {
  item?: unknown;
  condition?: unknown;
  criterion?: unknown;
}

function itemsWithRole(role: string, node: SceneNode): SceneNode[] {
  return node.role === role ? (node.items ?? []) : (node.items ?? []).flatMap((child) => itemsWithRole(role, child));
}

/** Numbers the scene's marks and row labels, and returns what turns the numbers in a tag into attributes. */
export function linkMarks(root: SceneNode, original: (value: unknown) => string): (tag: string) => string {
  const links: Link[] = [];
  const number = (node: SceneNode, link: Link) => {
    node.ariaRole = `link-${links.push(link) - 1}`;
  };

  // For each text in the data, what all the marks that have it agree on.
  const agreed = new Map<unknown, Link>();
  for (const mark of itemsWithRole("mark", root)) {
    const { item, condition, criterion } = mark.datum ?? {};
    if (typeof item !== "string") continue;
    number(mark, { item, condition, criterion });
    for (const text of Object.values(mark.datum!).filter((value) => typeof value === "string")) {
      const link = obtain(agreed, text, (): Link => ({ item, condition }));
      if (link.item !== item) link.item = undefined;
      if (link.condition !== condition) link.condition = undefined;
    }
  }
  for (const label of itemsWithRole("axis-label", root)) {
    const link = agreed.get(label.datum?.value);
    if (label.align !== "right" || link?.item === undefined) continue;
    label.description = String(label.datum!.value);
    number(label, link);
  }

  return (tag) =>
    tag.replace(/ role="link-(\d+)"/, (_, n) => {
      const given = Object.entries(links[n]!).filter(([, value]) => typeof value === "string");
      return html` role="graphics-symbol"${given.map(([name, value]) => html` data-${name}="${original(value)}"`)}`
        .markup;
    });
}
