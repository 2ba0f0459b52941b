// A scripted model on loopback, which speaks Anthropic's, OpenAI's (Responses and Chat) and Gemini's streams.
// steps.json lists its tool calls, each a name and an input. In one, @MASK is the last mask that it was shown.
// It writes each request to request-N.json, and each tool's result to replies.jsonl.
const fs = require('node:fs');
const http = require('node:http');

const [run] = process.argv.slice(2);
const steps = JSON.parse(fs.readFileSync(`${run}/steps.json`, 'utf8'));
let [taken, noted, requests, mask] = [0, 0, 0, 'no-mask-was-shown'];

function noteLastResult({ messages, input, contents }) {
  const parts = (messages ?? input ?? contents).flatMap((one) => [
    one,
    ...[one.content, one.parts].filter(Array.isArray).flat(),
  ]);
  const result = parts.findLast(
    ({ type, role, functionResponse }) =>
      /^(tool_result|function_call_output|custom_tool_call_output)$/.test(type) ||
      role === 'tool' ||
      functionResponse,
  );
  // A client may ask again with no new result, as when a background command has ended.
  if (!result || noted === taken) return;
  noted = taken;
  const line = JSON.stringify(result.functionResponse?.response ?? result.output ?? result.content);
  mask = line.match(/\[REDACTED:[a-z2-7]{6}\]/g)?.at(-1) ?? mask;
  fs.appendFileSync(`${run}/replies.jsonl`, `${line}\n`);
}

function nextCall() {
  if (taken >= steps.length) return undefined;
  return JSON.parse(JSON.stringify(steps[taken++]).replaceAll('@MASK', mask));
}

function events(url, model, [name, input] = []) {
  const [id, json] = [`call_${requests}`, JSON.stringify(input)];
  if (url.includes('/messages')) {
    return [
      {
        type: 'message_start',
        message: {
          id,
          type: 'message',
          role: 'assistant',
          model,
          content: [],
          usage: { input_tokens: 1, output_tokens: 1 },
        },
      },
      {
        type: 'content_block_start',
        index: 0,
        content_block: name
          ? { type: 'tool_use', id, name, input: {} }
          : { type: 'text', text: '' },
      },
      {
        type: 'content_block_delta',
        index: 0,
        delta: name
          ? { type: 'input_json_delta', partial_json: json }
          : { type: 'text_delta', text: 'done' },
      },
      { type: 'content_block_stop', index: 0 },
      {
        type: 'message_delta',
        delta: { stop_reason: name ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: 1 },
      },
      { type: 'message_stop' },
    ];
  }
  if (url.includes('/responses')) {
    const done = {
      type: 'message',
      role: 'assistant',
      content: [{ type: 'output_text', text: 'done' }],
    };
    const call =
      typeof input === 'string'
        ? { type: 'custom_tool_call', call_id: id, name, input }
        : { type: 'function_call', call_id: id, name, arguments: json };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: name ? call : done },
      { type: 'response.completed', response: { id } },
    ];
  }
  if (url.includes('streamGenerate')) {
    const part = name ? { functionCall: { name, args: input } } : { text: 'done' };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  }
  const chunk = { id, object: 'chat.completion.chunk', created: 1, model };
  const delta = name
    ? { tool_calls: [{ index: 0, id, type: 'function', function: { name, arguments: json } }] }
    : { content: 'done' };
  return [
    { ...chunk, choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
    {
      ...chunk,
      choices: [{ index: 0, delta: {}, finish_reason: name ? 'tool_calls' : 'stop' }],
      usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
    },
  ];
}

async function answer(request, response) {
  const text = Buffer.concat(await request.toArray()).toString();
  fs.writeFileSync(`${run}/request-${requests++}.json`, text);
  const reply = (value) =>
    response.setHeader('content-type', 'application/json').end(JSON.stringify(value));
  if (request.method !== 'POST' || /count_?tokens/i.test(request.url))
    return reply({ data: [], models: [], input_tokens: 1, totalTokens: 1 });
  if (request.url.includes(':generateContent'))
    return reply({
      candidates: [{ content: { role: 'model', parts: [{ text: '{}' }] }, finishReason: 'STOP' }],
    });

  // A request with no tools is the client's own, such as one for a title.
  const body = JSON.parse(text);
  if (body.tools?.length) noteLastResult(body);
  response.setHeader('content-type', 'text/event-stream');
  for (const event of events(
    request.url,
    body.model,
    body.tools?.length ? nextCall() : undefined,
  )) {
    response.write(
      `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
    );
  }
  response.end(request.url.includes('/chat/') ? 'data: [DONE]\n\n' : '');
}

http.createServer(answer).listen(8099, '127.0.0.1', () => fs.writeFileSync(`${run}/ready`, ''));
