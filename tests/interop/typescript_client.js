// Usage: node typescript_client.js URL TOOL ARGUMENTS. Prints the structured answer.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [url, name, given] = process.argv.slice(2);
const client = new Client({ name: "interop", version: "1.0.0" });
await client.connect(new StreamableHTTPClientTransport(new URL(url)));
await client.listTools(); // from here on it holds each answer to the tool's output schema
const result = await client.callTool({ name, arguments: JSON.parse(given) });
console.log(JSON.stringify(result.structuredContent));
await client.close();
