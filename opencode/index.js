// retro as a plugin of OpenCode 2. It passes events to retro-hook and carries
// out the replies; internal/host/opencode has both formats and makes every decision.
//
// A throw from a hook loses the person's prompt or a call's result, so the only
// one that leaves this plugin is the one that stops a call.
import { register } from "./register.js"
import { Relay } from "./relay.js"
import { Shell } from "./shell.js"

/** @import { BusEvent, Call, Context, Ended } from "./types.js" */

/** The events from the bus that tell what no hook does. */
const wanted = /^session\.(tool\.failed|inbox\.enqueued|execution\.(interrupted|failed)|compaction\.(started|ended))$/

export default {
  id: "retro",
  // Version 1 insists on this, and then calls setup too.
  server: async () => ({}),
  /** @param {Context} ctx */
  setup: quietly(async (ctx) => {
    if (!(Number.parseInt(ctx.app?.version) >= 2)) return undefined
    await quietly(register)(ctx) // sessions are recorded even without the skills
    return await listen(ctx)
  }),
}

/**
 * Returns a function that gives undefined where the original would throw.
 * @template A, R
 * @param {(argument: A) => Promise<R>} work
 * @returns {(argument: A) => Promise<R | undefined>}
 */
function quietly(work) {
  return (argument) => work(argument).catch(() => undefined)
}

/**
 * Hooks one folder's sessions, and returns the function that stops doing so.
 * @param {Context} ctx
 */
async function listen(ctx) {
  const relay = new Relay(ctx)
  const shell = new Shell(ctx)
  /** @type {Map<string, Call & {began: number}>} */
  const running = new Map()
  /** @type {Map<string, string>} what to add to the result of a running call */
  const notes = new Map()

  /** @param {{sessionID: string, id?: string}} call */
  function end(call) {
    const key = keyOf(call)
    const started = running.get(key)
    const note = notes.get(key)
    running.delete(key)
    notes.delete(key)
    if (started) shell.forget(started)
    return { started, note }
  }

  /** Returns the reason to stop the call, if there is one. */
  const before = quietly(async (/** @type {Call} */ call) => {
    const reply = await relay.send(call.sessionID, "tool:execute.before", call)
    await relay.notify(call.sessionID, reply)
    running.set(keyOf(call), { ...call, began: Date.now() }) // the bus reports the end of one that is stopped
    if (reply.deny) return reply.deny
    const denial = reply.replaced && (await shell.inherit(call, reply.replaced))
    if (denial) return denial
    if (reply.input) call.input = reply.input
    if (reply.context) notes.set(keyOf(call), reply.context)
    shell.expect(call, (await relay.find(call.sessionID)).root.shell)
    return undefined
  })
  await ctx.tool.hook("execute.before", async (call) => {
    const reason = await before(call)
    if (reason) throw new Error(reason)
  })

  await ctx.tool.hook("execute.after", quietly(async (call) => {
    const { started, note } = end(call)
    const reply = await relay.send(call.sessionID, "tool:execute.after", { ...call, took: started && Date.now() - started.began })
    for (const text of [note, reply.context]) if (text) append(call, text)
    await relay.notify(call.sessionID, reply)
  }))

  await ctx.session.hook("prompt", quietly(async ({ sessionID, prompt }) => {
    const session = await relay.find(sessionID)
    session.promptKeys = Object.keys(prompt).filter((key) => prompt[key] !== undefined)
    session.reply = undefined
    await relay.show(sessionID, await relay.send(sessionID, "session:prompt", { prompt: { text: prompt.text } }))
  }))

  await ctx.session.hook("experimental.idle", quietly(async ({ sessionID }) => {
    const session = await relay.find(sessionID)
    const { reply: lastReply, continued } = session
    const reply = await relay.send(sessionID, "session:experimental.idle", { reply: lastReply, continued })
    session.reply = undefined
    session.continued = Boolean(reply.context)
    if (reply.context) await relay.show(sessionID, reply, true)
  }))

  await ctx.permission.hook("evaluate", quietly(async (check) => shell.evaluate(check)))
  await ctx.shell.hook("create.before", quietly((launch) => shell.setUp(launch)))

  const hear = quietly(async (/** @type {BusEvent} */ { type, data, location = ctx.location }) => {
    // The bus carries every folder's events. Some name none, but only this folder's sessions have come through the hooks.
    if (location.directory !== ctx.location.directory || !relay.knows(data.sessionID)) return
    if (type === "session.text.ended") (await relay.find(data.sessionID)).reply = data.text
    if (!wanted.test(type) || data.item?.type === "user") return
    if (type.startsWith("session.execution.")) (await relay.find(data.sessionID)).continued = false
    const { started } = end(data)
    const reply = await relay.send(data.sessionID, "event", { type, data, tool: started?.tool, input: started?.input })
    await relay.show(data.sessionID, reply)
  })
  const stop = new AbortController()
  void quietly(async (/** @type {AbortSignal} */ signal) => {
    for await (const event of ctx.event.subscribe({ signal })) void hear(event)
  })(stop.signal)

  return quietly(async () => {
    stop.abort()
    // Nothing else marks the end of a session. With a call running, this is only a reload.
    await relay.close(running.size === 0)
  })
}

/** @param {{sessionID: string, id?: string}} call */
function keyOf(call) {
  return `${call.sessionID} ${call.id}`
}

/**
 * Adds text to what the agent reads of a call's result.
 * @param {Ended} call
 * @param {string} text
 */
function append({ result, error }, text) {
  if (error) error.message += `\n\n${text}`
  if (!result) return
  const shown = result.content?.length ? result.content : (JSON.stringify(result.output) ?? [])
  result.content = [...(typeof shown === "string" ? [{ type: "text", text: shown }] : shown), { type: "text", text }]
}
