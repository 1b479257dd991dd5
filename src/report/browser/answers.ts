import { count, printable } from "../../base/text.js";
import { answerPassages, itemPassages, type Recording, type ShownPassage } from "../answers.js";
import { fromColumns } from "../columns.js";
import { panelHtml } from "../fragments.js";
import { html } from "../html.js";
import { button, element, once, payloadOf } from "./data.js";

const AT_A_TIME = 200;

export const samplesOf = once(async (section: HTMLElement) =>
  fromColumns(((await payloadOf(section)).source as Recording).samples),
);

const passagesHtml = (passages: ShownPassage[]) =>
  html`${passages.map((passage) => html`<p class="note">${printable(passage.label)}</p>${panelHtml(passage)}`)}`.markup;

/** Opens the answers behind a table's cell, which has a condition's name, or a chart's mark, which has its label. */
export async function openAnswers(link: HTMLElement | SVGElement): Promise<void> {
  const section = link.closest("section")!;
  const { source, conditions = [] } = await payloadOf(section);
  const { item, condition, criterion } = link.dataset;
  const chosen = conditions.find(({ name, label }) => (link instanceof SVGElement ? label : name) === condition);
  const samples = (await samplesOf(section)).filter(
    (sample) =>
      sample.item === item &&
      (!chosen || sample.condition === chosen.name) &&
      (!criterion || (sample.criterion ?? criterion) === criterion),
  );
  const waiting = answerPassages(samples, conditions);
  const { items, criteria } = source as Recording;
  const given = passagesHtml(itemPassages(items.find(({ id }) => id === item) ?? { id: item! }, criteria, criterion));

  const more = button("Show more", () => {
    more.insertAdjacentHTML("beforebegin", passagesHtml(waiting.splice(0, AT_A_TIME)));
    more.hidden = waiting.length === 0;
  });
  const body = element("div", { tabIndex: 0, innerHTML: `${given}<h3>${count(samples.length, "answer")}</h3>` }, more);
  const top = element(
    "div",
    {},
    element("h2", {}, printable(item!)),
    button("Close", () => dialog.close()),
  );
  const dialog: HTMLDialogElement = element(
    "dialog",
    { ariaLabel: `Answers for ${item}`, onclose: () => dialog.remove() },
    top,
    body,
  );
  // Its children fill it, so a press on the dialog itself is one on the backdrop.
  dialog.onpointerdown = ({ target }) => {
    dialog.onclick = target === dialog ? () => dialog.close() : null;
  };
  more.click();
  document.body.append(dialog);
  dialog.showModal();
}

/** Turns each item in a table into a button that opens its raw answers. */
export function linkAnswers(body: Element): void {
  for (const cell of body.querySelectorAll<HTMLElement>("[data-item]")) {
    cell.replaceChildren(button(cell.textContent!, () => openAnswers(cell)));
  }
}
