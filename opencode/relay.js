// Runs retro-hook, and tells it which session an event belongs to.
import { spawn } from "node:child_process"
import { program } from "./register.js"

/** @import { Context, Reply, Session } from "./types.js" */

/** The milliseconds that retro-hook gets. It waits up to two seconds for the server itself. */
const patience = 5_000
/** The milliseconds for which a retro-hook that hung is left alone, so that not every event waits for it. */
const rest = 300_000

export class Relay {
  #ctx
  /** @type {Map<string, Promise<Session>>} */
  #sessions = new Map()
  #restUntil = 0

  /** @param {Context} ctx */
  constructor(ctx) {
    this.#ctx = ctx
  }

  /** @param {string} id */
  knows(id) {
    return this.#sessions.has(id)
  }

  /**
   * @param {string} id
   * @returns {Promise<Session>}
   */
  find(id) {
    let found = this.#sessions.get(id)
    if (!found) {
      found = this.#load(id)
      this.#sessions.set(id, found)
      found.catch(() => this.#sessions.delete(id))
    }
    return found
  }

  /** @param {string} id */
  async #load(id) {
    const info = await this.#ctx.session.get({ sessionID: id })
    const session = /** @type {Session} */ ({ info, queue: Promise.resolve({}) })
    session.root = info.parentID ? (await this.find(info.parentID)).root : session
    return session
  }

  /**
   * Returns retro-hook's reply to an event. A session's first is preceded by its start.
   * @param {string} id
   * @param {string} via
   * @param {object} event
   */
  async send(id, via, event) {
    const session = await this.find(id)
    const { root } = session
    root.started ??= this.#enqueue(root, "start", {}).then((reply) => this.show(root.info.id, reply)).catch(() => {})
    await root.started
    return await this.#enqueue(session, via, event)
  }

  /**
   * Puts a reply's words into a session.
   * @param {string} id
   * @param {Reply} reply
   * @param {boolean} resume whether the agent is to go on working
   */
  async show(id, { context, message }, resume = false) {
    const text = context ?? message
    if (text) await this.#ctx.session.synthetic({ sessionID: id, text, resume, ...(message && { description: message }) })
  }

  /**
   * Shows the person a reply's message alone, in their own session. It never fails.
   * @param {string} id
   * @param {Reply} reply
   */
  async notify(id, { message }) {
    if (message) await this.find(id).then(({ root }) => this.show(root.info.id, { message })).catch(() => {})
  }

  /**
   * Waits for the events that are under way.
   * @param {boolean} over whether the sessions have ended
   */
  async close(over) {
    const roots = (await Promise.all(this.#sessions.values())).filter((session) => session.started)
    await Promise.all(roots.map((root) => (over ? this.#enqueue(root, "end", {}) : root.queue)))
  }

  /**
   * Keeps the events of a session and its subagents in order.
   * @param {Session} session
   * @param {string} via
   * @param {object} event
   */
  #enqueue({ info, root }, via, event) {
    const payload = JSON.stringify({ ...event, via, session: info, root: root.info, promptKeys: root.promptKeys }, plain)
    root.queue = root.queue.then(() => this.#run(payload)).then(parse).catch(() => ({})).then((/** @type {Reply} */ reply) => {
      root.shell = reply.shell ?? root.shell
      return reply
    })
    return root.queue
  }

  /**
   * @param {string} payload
   * @returns {Promise<string>} what retro-hook printed, or "" if it failed
   */
  #run(payload) {
    return new Promise((resolve) => {
      if (Date.now() < this.#restUntil) return resolve("")
      const child = spawn(program("retro-hook"), ["opencode"], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true })
      let output = ""
      const timer = setTimeout(() => {
        this.#restUntil = Date.now() + rest
        resolve("")
        child.kill("SIGKILL")
      }, patience)
      /** @param {unknown} status */
      const finish = (status) => {
        clearTimeout(timer)
        resolve(status === 0 ? output : "")
      }
      child.on("error", finish).on("close", finish)
      child.stdout.setEncoding("utf8").on("error", finish).on("data", (text) => (output += text))
      child.stdin.on("error", () => {}).end(payload)
    })
  }
}

/** @param {string} output */
function parse(output) {
  return { ...JSON.parse(output || "{}") }
}

/**
 * Keeps an error's message, which JSON would leave out.
 * @param {string} _key
 * @param {unknown} value
 */
function plain(_key, value) {
  return value instanceof Error ? { ...value, message: value.message } : value
}
