import { only } from "../../base/collections.js";
import { atOption, InputError } from "../../base/errors.js";
import { hash } from "../../base/hash.js";
import { count } from "../../base/text.js";
import { logOf, placeInLog } from "../../collect/plan.js";
import { previewOf } from "../../collect/preview.js";
import { publicCondition } from "../../collect/samples.js";
import { approvePlan, beginRun, endRun, gather, logNotices } from "../../collect/sampling.js";
import type { Evidence } from "../../evidence/types.js";
import { scrubber } from "../../models/secrets.js";
import { can } from "../../plan/abilities.js";
import { planConditions } from "../../plan/conditions.js";
import { withLoggedIds } from "../../plan/identity.js";
import { checkFields, itemFields } from "../../plan/prompt.js";
import type { Params } from "../../plan/types.js";
import { Session } from "../../sampling/session.js";
import { inTurn } from "../../sampling/turn.js";
import type { Kind } from "../kind.js";
import { analyse } from "./analyse.js";
import { LOAD_TABLES } from "./columns.js";
import { drive, levelName, openLevels, planLevels, surveyLevel } from "./driver.js";
import { grade } from "./grade.js";
import { inputsOf } from "./inputs.js";
import { addInputs, measureSamples } from "./measure.js";
import { loadOptions } from "./options.js";
import type { LoadSettings } from "./tables.js";
import { GENERATORS, loadTask } from "./task.js";

/** What a task sends unless it says otherwise. The cap is a safety valve, far above any right answer. */
const TASK_PARAMS = { temperature: 0, max_tokens: 4096 };

export const load: Kind<typeof loadOptions, LoadSettings> = {
  options: loadOptions,

  prepare(options, context) {
    const { dir } = context;
    const task = atOption(["task"], () => loadTask(options.task, dir));
    const levels = (options.levels ?? [1, 2, 4, 8]).toSorted((a, b) => a - b);
    const { seed = 1, runs = Math.max(24, 3 * levels.at(-1)!) } = options;
    const stray =
      options.items !== undefined && (["generator", "runs", "seed"] as const).find((key) => options[key] !== undefined);
    if (stray) throw new InputError("has no effect beside `items`. Keep one of the two.", [stray]);

    const session = new Session(
      logOf(options, dir),
      { ...options, retries: 0, onRateLimit: "fail", underLoad: true },
      context.account,
    );
    const { experiment, name, history, take, marks } = placeInLog(session.log, "load", options, {
      ...context,
      now: true,
    });
    const { model, offline, structured } = options;
    const params: Params = { ...TASK_PARAMS, ...task.params, ...options.params };
    if (params.max_completion_tokens) params.max_tokens = options.params?.max_tokens;
    const [asked] = withLoggedIds(
      planConditions(
        { model, offline, structured, params, prompt: task.prompt, system: task.system },
        { dir, take, history, schemaFor: () => task.schema },
      ),
      session.log.contents.all("run"),
    );
    if (!can(asked!.model, "stream")) throw new InputError("must be on a server: a load sweep streams.", ["model"]);

    const generator = options.generator ?? (task.generator && GENERATORS[task.generator]);
    const inputs = inputsOf(
      { generator, items: options.items, seed, runs, json: Boolean(task.schema) },
      dir,
      itemFields([asked!.condition]),
    );
    const items = inputs(1, 0);
    checkFields({ ...asked!, pathOf: () => ["task"] }, items);
    if (items.length < levels.at(-1)!) {
      throw new InputError(
        `${count(items.length, "request")} cannot keep ${levels.at(-1)} in flight. Add ${options.items ? "items" : "runs"}, or lower the levels.`,
        ["levels"],
      );
    }
    const plan = () => planLevels(session, { experiment, take, asking: asked!, inputs, levels });
    const surveyOpen = (planned: ReturnType<typeof plan>) =>
      openLevels(planned).flatMap((level) => surveyLevel(session, level));
    if (!options.dryRun) approvePlan(session, surveyOpen(plan()));

    const { info } = asked!.model;
    const known = { server: info.server, quantization: info.quantization, ...options.context };
    const {
      server = "unknown",
      quantization = "unknown",
      slots = "unknown",
      power = "unknown",
      machine = "unknown",
    } = known;
    const condition = scrubber()(asked!.condition);
    const outline: Evidence<LoadSettings> = {
      kind: "load",
      name,
      title: options.title,
      notes: options.notes,
      settings: {
        task: { id: task.id, version: task.version },
        json: Boolean(task.schema),
        grading: task.grading ?? {},
        slo: { ...task.slo, ...options.slo },
        context: { server, quantization, slots, power, machine },
        seed: options.items === undefined ? seed : null,
        attempts: [],
      },
      conditions: levels.map((level) => ({
        ...publicCondition(condition),
        name: levelName(level),
        concurrency: level,
        format: "free",
      })),
      items: items.map(({ id, gold }) => ({ id, gold })),
      samples: [],
      missing: 0,
    };

    async function collect() {
      // Planned afresh, since an earlier sweep of the same study, or another process, may have used the attempt numbers.
      let planned = plan();
      const run = { experiment, name, kind: "load", take, conditions: [condition], options: marks };
      await session.logging(async () => {
        const id = beginRun(session, run, context);
        if (!id) return;
        await inTurn(session, [hash([experiment, take])], () => {
          planned = plan();
          return drive(session, planned, name, context);
        });
        if (!session.stop) endRun(session, id);
      });

      const measured = planned.slice(1);
      const surveys = measured.flatMap((level) =>
        surveyLevel(session, level).map((survey) => (level.whole ? survey : { ...survey, samples: [undefined] })),
      );
      const { samples, missing, ...counts } = gather(session, surveys);
      const drawn = surveys.filter(({ samples }) => samples[0]);
      measureSamples(samples, drawn, planned);
      const gold = new Map(items.map((item) => [item.id, item.gold]));
      for (const sample of samples) {
        sample.value = grade(sample, gold.get(sample.item), outline.settings.grading, task.checker);
        if (sample.value === "empty" && sample.status === "ok") sample.status = "empty";
      }
      addInputs(samples, drawn);
      const settings = { ...outline.settings, attempts: measured.map(({ line }) => line.attempt) };
      return {
        evidence: { ...outline, settings, samples, missing },
        ...counts,
        notices: logNotices(session),
        stop: session.stop,
      };
    }
    return {
      outline,
      preview: () =>
        previewOf(
          session,
          plan().flatMap((level, i, all) => (i > 0 || openLevels(all).length > 0 ? surveyLevel(session, level) : [])),
        ),
      collect: () => session.guard(collect),
    };
  },

  tables: LOAD_TABLES,
  analyse,
  reread({ items, settings }) {
    const gold = new Map(items.map((item) => [item.id, item.gold]));
    // A page's schema is not compiled, since that would run code from it. Its verdict stands.
    const schema = settings.json ? { problem: () => undefined } : undefined;
    return (sample) =>
      sample.value === "bad schema" ? {} : { value: grade(sample, gold.get(sample.item), settings.grading, schema) };
  },
  withoutText: ({ settings }) => ({
    settings,
    value: () => null,
    columns: (sample) => ({
      ...only(sample, "value", "concurrency", "ttft_ms", "prompt_bytes", "prefix_share"),
      input: null,
    }),
  }),
};
