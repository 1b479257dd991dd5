import { shuffled } from "../../stats/index.js";
import { between, type Generator, pick, type Random, stamp } from "./generator.js";

const PLACES = ["Northfield", "Harbour", "Ridgeway", "Millbrook", "Lakeside", "Oakhurst", "Stonegate", "Westmoor"];
const TRADES = ["Paper", "Tools", "Lighting", "Packaging", "Textiles", "Instruments"];
const GOODS = [
  "copy paper",
  "toner",
  "desk lamp",
  "cable reel",
  "storage box",
  "label roll",
  "safety gloves",
  "shelf unit",
  "door mat",
  "wall clock",
];
const MONTHS = [
  "January",
  "February",
  "March",
  "April",
  "May",
  "June",
  "July",
  "August",
  "September",
  "October",
  "November",
  "December",
];
const DAY_MS = 86_400_000;

const money = (cents: number) => (cents / 100).toFixed(2);

function spell(date: Date, wording: Random): string {
  const [day, month, year] = [date.getUTCDate(), MONTHS[date.getUTCMonth()], date.getUTCFullYear()];
  return pick(wording, [date.toISOString().slice(0, 10), `${day} ${month} ${year}`, `${month} ${day}, ${year}`]);
}

/** Invoices of three difficulties in turn: short, long, and long with a deposit and an older invoice to mislead. */
export const invoice: Generator = ({ index, truth, wording }) => {
  const difficulty = index % 3;
  const [vendor, customer] = shuffled(PLACES, truth).map((place) => `${place} ${pick(truth, TRADES)}`) as [
    string,
    string,
  ];
  const number = `INV-${between(truth, 10_000, 99_999)}`;
  const issued = new Date(Date.UTC(2026, 0, 1) + between(truth, 0, 330) * DAY_MS);
  const due = new Date(issued.getTime() + pick(truth, [14, 30, 45]) * DAY_MS);
  const currency = pick(truth, ["EUR", "USD", "GBP", "CHF"]);
  const lines = shuffled(GOODS, truth)
    .slice(0, 2 + 3 * difficulty)
    .map((name) => ({ name, quantity: between(truth, 1, 9), price: between(truth, 150, 4000) }));
  const subtotal = lines.reduce((sum, { quantity, price }) => sum + quantity * price, 0);
  const tax = Math.round(subtotal * 0.2);
  const deposit = difficulty === 2 ? Math.round(subtotal / 400) * 100 : 0;
  const earlier = `INV-${between(truth, 1000, 9999)}`;
  const total = subtotal + tax - deposit;

  const say = (...words: string[]) => pick(wording, words);
  const head = [
    `${say("Invoice number", "Invoice no.", "Invoice")}: ${number}`,
    `${say("From", "Supplier", "Issued by")}: ${vendor}`,
    `${say("To", "Customer", "Bill to")}: ${customer}`,
    `${say("Issued", "Invoice date", "Date of issue")}: ${spell(issued, wording)}`,
    `${say("Due", "Pay by", "Payment due")}: ${spell(due, wording)}`,
  ];
  const gap = say(" | ", ", ", " - ");
  const document = [
    `${stamp(wording)} ${say("scanned document", "incoming mail", "accounts inbox")}`,
    ...shuffled(head, wording),
    "",
    ...shuffled(lines, wording).map(({ name, quantity, price }) =>
      [name, `${quantity} x ${money(price)}`, money(quantity * price)].join(gap),
    ),
    "",
    `${say("Subtotal", "Net amount")}: ${money(subtotal)}`,
    `${say("Tax", "VAT")} 20%: ${money(tax)}`,
    ...(deposit > 0 ? [`${say("Less deposit", "Already paid")}: ${money(deposit)}`] : []),
    `${say("Total to pay", "Amount due", "Balance due")}: ${say(`${currency} ${money(total)}`, `${money(total)} ${currency}`)}`,
    ...(deposit > 0
      ? [say(`Thank you for settling ${earlier}.`, `Our earlier invoice ${earlier} is paid in full.`)]
      : []),
  ].join("\n");
  return {
    document,
    gold: { invoice_number: number, vendor, due_date: due.toISOString().slice(0, 10), currency, total: total / 100 },
  };
};
