import { count, quote, whole } from "../../base/text.js";
import { fromColumns } from "../columns.js";
import { aliasOf, cellLine, PAGE_ROWS, rowHtml } from "../table.js";
import type { Row, TableColumn } from "../types.js";
import { linkAnswers } from "./answers.js";
import { button, downloadCsv, element, once, payloadOf, toolbar } from "./data.js";

/** A shorter table is taken in at a glance, and gets no search. */
const FEWEST_TO_SEARCH = 9;

const collator = new Intl.Collator(undefined, { numeric: true });

/** Missing values come last in either direction. */
function byColumn(column: TableColumn, direction: number): (a: Row, b: Row) => number {
  const text = (value: unknown) => aliasOf(column, String(value)) ?? String(value);
  return ({ [column.name]: a }, { [column.name]: b }) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return (
      direction *
      (typeof a === "string" || typeof b === "string" ? collator.compare(text(a), text(b)) : Number(a) - Number(b))
    );
  };
}

function extent(from: number, total: number, query: string): string {
  if (total === 0) return `No row matches ${quote(query)}.`;
  const span = `Rows ${whole(from + 1)} to ${whole(Math.min(total, from + PAGE_ROWS))} of ${whole(total)}`;
  if (!query) return total > PAGE_ROWS ? `${span}.` : "";
  return `${total > PAGE_ROWS ? span : count(total, "row")} with ${quote(query)}.`;
}

/** Paging, search, sort and download, over all the table's rows and not only those in the markup. */
export function enhanceTable(section: HTMLElement, frame: Element, index: number): void {
  const body = frame.querySelector("tbody")!;
  const heads = [...frame.querySelectorAll("th")];
  const status = frame.nextElementSibling!.firstElementChild!;
  let sorted: { column: number; direction: number } | undefined;
  let found: Row[] | undefined;
  let from = 0;

  const load = once(async (within: HTMLElement) => {
    const { name, shown, data } = (await payloadOf(within)).tables![index]!;
    const columns = shown as TableColumn[];
    const textOf = once((row: Row) =>
      columns
        .map((column) => cellLine(column, row))
        .join("\n")
        .toLowerCase(),
    );
    return { name, columns, rows: fromColumns(data), textOf };
  });

  /** The rows that show every word of the search, in the order chosen. */
  async function select(): Promise<void> {
    const { columns, rows, textOf } = await load(section);
    const words = search.value.toLowerCase().match(/\S+/g) ?? [];
    found = rows.filter((row) => words.every((word) => textOf(row).includes(word)));
    if (sorted) found.sort(byColumn(columns[sorted.column]!, sorted.direction));
    csv.textContent = words.length > 0 ? `CSV of ${count(found.length, "row")}` : "CSV";
    csv.disabled = found.length === 0;
    await turnTo(0);
  }

  async function turnTo(start: number): Promise<void> {
    const { columns, rows } = await load(section);
    const chosen = found ?? rows;
    if (start < 0 || (start > 0 && start >= chosen.length)) return;
    from = start;
    const linked = section.classList.contains("experiment");
    body.innerHTML = chosen
      .slice(from, from + PAGE_ROWS)
      .map((row) => rowHtml(columns, row, linked).markup)
      .join("");
    linkAnswers(body);
    frame.scrollTop = 0;
    status.textContent = extent(from, chosen.length, search.value.trim());
    // Not `disabled`, which would drop the keyboard's focus on the last page.
    previous.ariaDisabled = String(from === 0);
    next.ariaDisabled = String(from + PAGE_ROWS >= chosen.length);
  }

  heads.forEach((head, column) => {
    const sort = () => {
      sorted = { column, direction: sorted?.column === column ? -sorted.direction : 1 };
      for (const other of heads)
        other.ariaSort = other !== head ? null : sorted.direction > 0 ? "ascending" : "descending";
      return select();
    };
    if (body.rows.length > 2 && head.textContent) head.replaceChildren(button(head.textContent, sort));
  });
  const search = element("input", {
    type: "search",
    placeholder: "Search",
    ariaLabel: `Search ${frame.ariaLabel}`,
    oninput: select,
  });
  const csv = button("CSV", async () => {
    const { name, rows } = await load(section);
    downloadCsv(section, name, found ?? rows);
  });
  const previous = Object.assign(
    button("Previous", () => turnTo(from - PAGE_ROWS)),
    { ariaDisabled: "true" },
  );
  const next = button("Next", () => turnTo(from + PAGE_ROWS));

  if (body.rows.length >= FEWEST_TO_SEARCH) frame.before(toolbar(search));
  status.parentElement!.append(toolbar(...(status.textContent ? [previous, next] : []), csv));
  linkAnswers(body);
}
