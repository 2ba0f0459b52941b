'use strict';

// A tool in the shapes that frameworks want. The Vercel AI SDK, Mastra and LangChain need none.

const { checkTool, invalid } = require('./define.js');

/**
 * Strict mode requires every field. The model sends `null` for those that it has no use for.
 * @param {import('../../tool.js').JsonSchema} schema
 * @returns {import('../../tool.js').JsonSchema}
 */
function toStrictSchema(schema) {
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const staysAsItIs = schema.required.includes(name) || Array.isArray(field.type);
    return [name, staysAsItIs ? field : { ...field, type: [field.type, 'null'] }];
  });
  const properties = Object.fromEntries(fields);
  return { ...schema, properties, required: Object.keys(properties) };
}

/** @param {Parameters<typeof import('../../tool.js').toOpenAIAgentsTool>[0]} tool */
function toOpenAIAgentsTool(tool) {
  const { name, description, jsonSchema, execute } = checkTool(tool);
  const { needsApproval = false } = tool;
  /** @type {import('../../tool.js').OpenAIAgentsTool<import('../../tool.js').JsonSchema>} */
  const adapted = {
    type: 'function',
    name,
    description,
    parameters: toStrictSchema(jsonSchema),
    strict: true,
    async invoke(_runContext, json, details) {
      let input;
      try {
        input = JSON.parse(json);
      } catch {
        return invalid('the input is not valid JSON');
      }
      return execute(input, details);
    },
    needsApproval: async (...call) =>
      typeof needsApproval === 'function' ? needsApproval(...call) : needsApproval,
    isEnabled: async () => true,
  };
  return adapted;
}

/**
 * @template Input
 * @param {import('../../tool.js').Tool<Input>} tool
 * @returns {import('../../tool.js').AnthropicTool<Input, import('../../tool.js').JsonSchema>}
 */
function toAnthropicTool(tool) {
  const { name, description, jsonSchema, inputSchema, execute } = checkTool(tool);
  return {
    name,
    description,
    input_schema: jsonSchema,
    parse(input) {
      const checked = inputSchema['~standard'].validate(input);
      // The runner hands this to the model, marked as an error.
      if (checked.issues) throw new TypeError(checked.issues[0].message);
      return checked.value;
    },
    run: execute,
  };
}

module.exports = { toAnthropicTool, toOpenAIAgentsTool };
