// A stand-in for an MCP filesystem server, on stdio. It works on its own folder.

import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const inputSchema = { type: "object", properties: { path: { type: "string" }, content: { type: "string" } } };

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "files", version: "1" },
  }),
  "tools/list": () => ({ tools: ["read_file", "write_file"].map((name) => ({ name, description: name, inputSchema })) }),
  "tools/call": ({ name, arguments: { path, content } }) => {
    if (name === "write_file") writeFileSync(path, content);
    return { content: [{ type: "text", text: readFileSync(path, "utf8") }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const answer = method in methods ? { result: methods[method](params) } : { error: { code: -32601, message: method } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
