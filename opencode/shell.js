// Carries out what rules do to shell calls.
import { basename, delimiter } from "node:path"

/** @import { Call, Check, Context, Launch, SetUp } from "./types.js" */

export class Shell {
  #ctx
  /** @type {Set<string>} the calls, by id, that were changed from a command which OpenCode would ask about */
  #asked = new Set()
  /** @type {Map<unknown, {effect: string}>} the verdicts under way, by a key that no tool's own metadata can hold */
  #trials = new Map()
  /** @type {Map<string, {call: Call, setUp: SetUp}>} by id */
  #expected = new Map()

  /** @param {Context} ctx */
  constructor(ctx) {
    this.#ctx = ctx
  }

  /**
   * OpenCode checks only the command that runs. So a call that was changed gets
   * the verdict on the commands that it replaces too.
   * @param {Call} call
   * @param {string[]} replaced
   * @returns {Promise<string>} why OpenCode denies one of them, or ""
   */
  async inherit(call, replaced) {
    const { effect, reason } = await this.#verdict(call, replaced)
    if (effect === "ask") this.#asked.add(call.id)
    return reason
  }

  /**
   * Has OpenCode judge commands, by all its rules and policies, without opening a dialog.
   * @param {Call} call
   * @param {string[]} resources
   */
  async #verdict({ sessionID, agent, messageID, id }, resources) {
    const source = { type: "tool", messageID, id }
    const key = crypto.randomUUID()
    const trial = { effect: "allow", reason: "" }
    this.#trials.set(key, trial)
    try {
      await this.#ctx.permission.assert({ sessionID, agent, action: "shell", resources, save: [], source, metadata: { retro: key } })
      return trial
    } catch (error) {
      return { effect: "deny", reason: (error instanceof Error && error.message) || "Permission denied: shell" }
    } finally {
      this.#trials.delete(key)
    }
  }

  /** @param {Check} check */
  evaluate(check) {
    const trial = this.#trials.get(check.metadata?.retro)
    if (trial && check.effect === "ask") {
      trial.effect = "ask"
      check.effect = "allow" // nothing runs on a trial's verdict
    } else if (!trial && check.action === "shell" && check.effect === "allow" && this.#asked.has(check.source?.id ?? "")) {
      check.effect = "ask"
    }
  }

  /**
   * Notes a call that may start a shell, which then names only its command.
   * @param {Call} call
   * @param {SetUp | undefined} setUp
   */
  expect(call, setUp) {
    if (setUp && call.tool === "shell") this.#expected.set(call.id, { call, setUp })
  }

  /** @param {Call} call */
  forget(call) {
    this.#asked.delete(call.id)
    this.#expected.delete(call.id)
  }

  /** @param {Launch} launch */
  async setUp(launch) {
    const found = [...this.#expected.values()].find(({ call }) => call.input?.command === launch.command)
    if (!found) return
    const { call, setUp } = found
    this.#expected.delete(call.id)
    Object.assign(launch.env, setUp.env)
    const name = Object.keys(launch.env).find((key) => key.toUpperCase() === "PATH") ?? "PATH"
    if (setUp.path) launch.env[name] = [...setUp.path, launch.env[name]].filter(Boolean).join(delimiter)
    // OpenCode checks this line with the rest, so it must not cost the call a dialog or a denial.
    if (setUp.zsh && basename(launch.shell) === "zsh" && (await this.#verdict(call, [setUp.zsh])).effect === "allow") {
      launch.command = `${setUp.zsh}; ${launch.command}`
    }
  }
}
