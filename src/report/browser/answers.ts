import { type Columns, fromColumns } from "../columns.js";
import { panelHtml } from "../fragments.js";
import { html } from "../html.js";
import type { Row } from "../types.js";
import { button, payloadOf } from "./data.js";

const MOST_ANSWERS = 500;

interface Source {
  samples: Columns;
  items: { id: string; fields?: Record<string, string> }[];
}

const unpacked = new WeakMap<Source, Row[]>();

export async function samplesOf(section: Element): Promise<{ samples: Row[]; items: Source["items"] }> {
  const source = (await payloadOf(section)).source as Source;
  if (!unpacked.has(source)) unpacked.set(source, fromColumns(source.samples));
  return { samples: unpacked.get(source)!, items: source.items };
}

async function openAnswers(section: Element, item: string, condition: string): Promise<void> {
  const { samples, items } = await samplesOf(section);
  const found = samples.filter((sample) => sample.item === item && (!condition || sample.condition === condition));
  const panel = (label: string, text: string) => html`<p class="note">${label}</p>${panelHtml({ label, text })}`;
  const fields = Object.entries(items.find(({ id }) => id === item)?.fields ?? {}).map(([name, text]) =>
    panel(name, text),
  );
  const answers = found.slice(0, MOST_ANSWERS).map(({ condition, rep, status, value, text, tool_calls, error }) => {
    const label = `${condition}, rep ${rep}: ${status}${value === null ? "" : `, read as ${value}`}`;
    return panel(
      label,
      text === null ? "(left out of this page)" : [text, tool_calls, error].filter(Boolean).join("\n"),
    );
  });
  const more = found.length > MOST_ANSWERS && html`<p class="note">The samples CSV has all ${found.length}.</p>`;

  const dialog = document.createElement("dialog");
  dialog.ariaLabel = `Answers for ${item}`;
  dialog.innerHTML = html`<h2>${item}</h2>${fields}${answers}${more}`.markup;
  dialog.prepend(button("Close", () => dialog.close()));
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

/** Turns each item in a table into a button that opens its raw answers. */
export function linkAnswers(section: Element, body: Element): void {
  for (const cell of body.querySelectorAll<HTMLElement>("[data-item]")) {
    cell.replaceChildren(
      button(cell.textContent!, () => openAnswers(section, cell.dataset.item!, cell.dataset.condition!)),
    );
  }
}
