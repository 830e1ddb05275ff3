// The yardstick for script plugins: the least that a logging hook does in Node.
const fs = require("node:fs");

const event = JSON.parse(fs.readFileSync(0, "utf8"));
const line = JSON.stringify({ ts: new Date().toISOString(), tool: event.tool_name, input: event.tool_input });
fs.appendFileSync(`${process.env.HOME}/events-${event.session_id}.jsonl`, `${line}\n`);
