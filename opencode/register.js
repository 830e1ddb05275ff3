// Gives OpenCode retro's server, skills, commands and analyst, from the files that every host shares.
import { readFileSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"

/** @import { Context } from "./types.js" */

const home = fileURLToPath(new URL("..", import.meta.url))
const analyst = "retro:analyst"

/** @param {string} name */
export function program(name) {
  return join(home, "bin", process.platform === "win32" ? `${name}.exe` : name)
}

/** @param {Context} ctx */
export async function register(ctx) {
  const skills = readdirSync(join(home, "skills"), { withFileTypes: true }).filter((entry) => entry.isDirectory()).map(({ name }) => ({
    id: name === "retro" ? name : `retro:${name}`,
    ...read(join(home, "skills", name, "SKILL.md")),
  }))
  const agent = read(join(home, "agents", "analyst.md"))
  const tools = agent.field("tools").split(",").map((tool) => `retro_${tool.trim().split("__").at(-1)}`)

  await ctx.mcp.transform((servers) => {
    servers.set("retro", { type: "local", command: [program("retro-mcp"), "--host", "opencode"], codemode: false })
  })
  await ctx.skill.transform((editor) => {
    for (const { id, path, body, field } of skills) {
      const autoinvoke = field("disable-model-invocation") !== "true"
      editor.add({ id, name: id, description: field("description"), autoinvoke, path, content: body })
    }
  })
  await ctx.command.transform((editor) => {
    for (const { id, field } of skills) {
      editor.add({
        name: id,
        description: field("description"),
        async execute({ sessionID, prompt, delivery }) {
          await ctx.session.prompt({ sessionID, delivery, text: `/${id} ${prompt.text}`.trim(), skills: [{ id }] })
        },
      })
    }
  })
  await ctx.agent.transform((editor) => {
    editor.update(analyst, (info) => {
      Object.assign(info, { mode: "subagent", description: agent.field("description"), system: agent.body, steps: Number(agent.field("maxTurns")) })
      info.permissions = [{ action: "*", resource: "*", effect: "deny" }, ...tools.map((action) => ({ action, resource: "*", effect: "allow" }))]
    })
  })
  // The person's allow rules override an agent's own, so the other tools are also taken away.
  await ctx.session.hook("context", (request) => {
    if (request.agent !== analyst) return
    for (const name in request.tools) if (!tools.includes(name)) delete request.tools[name]
  })
}

/**
 * Reads a Markdown file, and the one-line fields of its frontmatter.
 * @param {string} path
 */
function read(path) {
  const [, front = "", body = ""] = /^---\r?\n(.*?)\n---\r?\n(.*)$/s.exec(readFileSync(path, "utf8")) ?? []
  /** @param {string} key */
  const field = (key) => new RegExp(`^${key}: *(.*)$`, "m").exec(front)?.[1] ?? ""
  return { path, body: body.trim(), field }
}
