import { fromColumns } from "../columns.js";
import { PAGE_ROWS, rowHtml, rowsNote } from "../table.js";
import type { Value } from "../types.js";
import { linkAnswers } from "./answers.js";
import { button, downloadCsv, payloadOf, toolbar } from "./data.js";

function order(a: Value | undefined, b: Value | undefined): number {
  if (typeof a === "string" || typeof b === "string")
    return String(a).localeCompare(String(b), undefined, { numeric: true });
  return Number(a) - Number(b);
}

/** Search, sort and download, over all the table's rows and not only those in the markup. */
export function enhanceTable(section: Element, frame: Element, index: number): void {
  const body = frame.querySelector("tbody")!;
  const heads = [...frame.querySelectorAll("th")];
  const search = Object.assign(document.createElement("input"), { type: "search", placeholder: "Search" });
  search.ariaLabel = `Search ${frame.ariaLabel}`;
  let sorted: { column: number; direction: number } | undefined;
  let loaded: ReturnType<typeof load> | undefined;

  async function load() {
    const { name, shown, data } = (await payloadOf(section)).tables![index]!;
    return { name, columns: shown, rows: fromColumns(data) };
  }
  function whole() {
    loaded ??= load();
    return loaded;
  }

  async function redraw(): Promise<void> {
    const table = await whole();
    const query = search.value.toLowerCase();
    const rows = table.rows.filter((row) =>
      table.columns.some((column) =>
        String(row[column.name] ?? "")
          .toLowerCase()
          .includes(query),
      ),
    );
    if (sorted) {
      const { direction } = sorted;
      const column = table.columns[sorted.column]!.name;
      rows.sort(
        (a, b) => Number(a[column] === null) - Number(b[column] === null) || direction * order(a[column], b[column]),
      );
    }
    const linked = section.classList.contains("experiment");
    body.innerHTML = rows
      .slice(0, PAGE_ROWS)
      .map((row) => rowHtml(table, row, linked).markup)
      .join("");
    frame.nextElementSibling!.textContent = rows.length > 0 ? rowsNote(PAGE_ROWS, rows.length) : "No row matches.";
    linkAnswers(section, body);
  }

  heads.forEach((head, column) => {
    const sort = () => {
      sorted = { column, direction: sorted?.column === column ? -sorted.direction : 1 };
      for (const other of heads)
        other.ariaSort = other !== head ? null : sorted.direction > 0 ? "ascending" : "descending";
      return redraw();
    };
    head.replaceChildren(button(head.textContent!, sort));
  });
  search.oninput = redraw;
  const csv = button("CSV", () => whole().then(({ name, rows }) => downloadCsv(name, rows)));
  frame.before(toolbar(...(body.rows.length > 5 ? [search] : []), csv));
  linkAnswers(section, body);
}
