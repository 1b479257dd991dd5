import { range } from "d3-array";
import { shuffled } from "../../stats/index.js";
import { between, type Generator, pick, stamp } from "./generator.js";

const DECISIONS = 6;
const LOOK_ALIKES = 25;
const LINES = 240;

const CHOICES = [
  "PostgreSQL",
  "SQLite",
  "Redis",
  "Kafka",
  "RabbitMQ",
  "nginx",
  "Caddy",
  "Terraform",
  "Ansible",
  "Grafana",
  "GraphQL",
  "gRPC",
];
const AREAS = ["billing", "search", "sign-in", "reporting", "checkout", "export", "alerting", "scheduling"];
const ROLES = ["backend", "frontend", "platform", "support", "data", "release"];

const DECIDED = [
  "Decided: we use CHOICE for AREA. This is final.",
  "Agreed in the review that AREA moves to CHOICE; work starts now.",
  "Settled after the trial: CHOICE it is for AREA.",
  "Signed off today. AREA will run on CHOICE.",
];
const NOT_DECIDED = [
  "Proposal: we could use CHOICE for AREA. Nothing is agreed yet.",
  "Should we decide on CHOICE for AREA? To be discussed.",
  "The decision on CHOICE for AREA is postponed until next quarter.",
  "Heard that another company decided on CHOICE for their AREA.",
  "If the trial goes well, we might settle on CHOICE for AREA.",
  "A draft says AREA will run on CHOICE, but no one has signed it off.",
];
const ROUTINE = [
  "Re-ran the AREA tests after the update; NUMBER passed and none failed.",
  "Answered NUMBER questions about AREA and closed the old threads.",
  "Tidied the AREA dashboard and removed NUMBER panels that no one reads.",
  "Reviewed a change to AREA and asked for NUMBER small corrections.",
  "Looked into a slow AREA request; it took NUMBER ms on the second try.",
  "Updated the AREA runbook, which was NUMBER days out of date.",
];

/** Work logs whose decisions lie at the same places at every level, among look-alikes and routine entries. */
export const decisions: Generator = ({ truth, wording }) => {
  const tickets = shuffled(range(100, 1000), truth).map((number) => `OPS-${number}`);
  const places = shuffled(range(LINES), truth);
  const entries = places.map((rank, line) => ({
    ticket: tickets[line]!,
    choice: pick(truth, CHOICES),
    area: pick(truth, AREAS),
    phrases: rank < DECISIONS ? DECIDED : rank < DECISIONS + LOOK_ALIKES ? NOT_DECIDED : ROUTINE,
  }));

  const lines = entries.map(({ ticket, choice, area, phrases }, line) => {
    const text = pick(wording, phrases)
      .replace("CHOICE", choice)
      .replace("AREA", area)
      .replace("NUMBER", String(between(wording, 2, 99)));
    return `d${1 + Math.floor(line / 12)} ${pick(wording, ROLES)} ${ticket}: ${text}`;
  });
  const gold = entries.filter(({ phrases }) => phrases === DECIDED).map(({ ticket, choice }) => ({ ticket, choice }));
  return { document: [`${stamp(wording)} work log`, ...lines].join("\n"), gold: { decisions: gold } };
};
