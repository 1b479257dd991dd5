import { InputError } from "../base/errors.js";
import type { SdkModel } from "./model-types.js";
import { suggest } from "./suggest.js";
import type { Params } from "./types.js";

interface Described {
  name?: string;
  description?: string;
  strict?: boolean;
  schema?: unknown;
  parameters?: unknown;
}

type Translation = (value: never) => Params;

const named =
  (option: string): Translation =>
  (value) => ({ [option]: value });

/** Each field of a chat completion request, as the AI SDK's call options. */
const TRANSLATIONS: Record<string, Translation> = {
  temperature: named("temperature"),
  seed: named("seed"),
  top_p: named("topP"),
  top_k: named("topK"),
  max_tokens: named("maxOutputTokens"),
  max_completion_tokens: named("maxOutputTokens"),
  frequency_penalty: named("frequencyPenalty"),
  presence_penalty: named("presencePenalty"),
  reasoning_effort: named("reasoning"),
  providerOptions: named("providerOptions"),
  stop: (stop: string | string[]) => ({ stopSequences: [stop].flat() }),
  response_format({
    type,
    json_schema: { name, description, schema } = {},
  }: {
    type: string;
    json_schema?: Described;
  }) {
    return { responseFormat: type === "text" ? { type } : { type: "json", name, description, schema } };
  },
  tools(tools: { function?: Described }[]) {
    if (!Array.isArray(tools) || !tools.every((tool) => tool?.function))
      throw new InputError('must be a list of { type: "function", function: { name, parameters } }.', ["tools"]);
    return {
      tools: tools.map((tool) => {
        const { parameters = { type: "object", properties: {} }, ...rest } = tool.function!;
        return { type: "function", ...rest, inputSchema: parameters };
      }),
    };
  },
  tool_choice: (choice: string | { function?: Described }) => ({
    toolChoice: typeof choice === "string" ? { type: choice } : { type: "tool", toolName: choice.function?.name },
  }),
};

/** `params` as call options. The AI SDK would pass over a field that it does not know in silence, so that is refused. */
export function sdkOptions({ specificationVersion }: SdkModel, params: Params): Params {
  const known = Object.keys(TRANSLATIONS).filter((key) => key !== "reasoning_effort" || specificationVersion === "v4");
  const options = Object.entries(params).map(([key, value]) => {
    if (known.includes(key)) return TRANSLATIONS[key]!(value as never);
    throw new InputError(
      `cannot be sent through this AI SDK model. A provider's own settings go under params.providerOptions. ${suggest(key, known)}`,
      [key],
    );
  });
  return Object.assign({}, ...options);
}
