// The parts of OpenCode's plugin interface that retro uses, and retro-hook's reply.

export interface Context {
  app: { version: string }
  location: { directory: string }
  tool: {
    hook: Hooks<{ "execute.before": Call; "execute.after": Ended }>
  }
  session: {
    hook: Hooks<{
      prompt: { sessionID: string; prompt: Prompt }
      context: { agent: string; tools: Record<string, unknown> }
      "experimental.idle": { sessionID: string }
    }>
    get(input: { sessionID: string }): Promise<Session["info"]>
    prompt(input: { sessionID: string; text: string; delivery: string; skills: { id: string }[] }): Promise<unknown>
    synthetic(input: { sessionID: string; text: string; description?: string; resume: boolean }): Promise<unknown>
  }
  permission: {
    hook: Hooks<{ evaluate: Check }>
    assert(input: Omit<Check, "effect"> & { sessionID: string; agent: string; resources: string[]; save: string[] }): Promise<void>
  }
  shell: { hook: Hooks<{ "create.before": Launch }> }
  event: { subscribe(input: { signal: AbortSignal }): AsyncIterable<BusEvent> }
  mcp: Editable<{ set(name: string, server: { type: "local"; command: string[]; codemode: boolean }): void }>
  skill: Editable<{ add(skill: { id: string; name: string; description: string; autoinvoke: boolean; path: string; content: string }): void }>
  command: Editable<{
    add(command: { name: string; description: string; execute(input: { sessionID: string; prompt: Prompt; delivery: string }): Promise<void> }): void
  }>
  agent: Editable<{ update(id: string, change: (agent: { permissions: { action: string; resource: string; effect: string }[] }) => void): void }>
}

type Hooks<Events> = <Name extends keyof Events>(name: Name, hook: (event: Events[Name]) => unknown) => Promise<unknown>
type Editable<Editor> = { transform(edit: (editor: Editor) => void): Promise<unknown> }
type Prompt = { text: string } & Record<string, unknown>

export interface Call {
  tool: string
  sessionID: string
  agent: string
  messageID: string
  id: string
  input?: { command?: unknown }
}

export interface Ended extends Call {
  result?: { content?: string | { type: string; text?: string }[]; output?: unknown }
  error?: { message: string }
}

/** A question to OpenCode's permission rules. */
export interface Check {
  action: string
  effect: "allow" | "ask" | "deny"
  source?: { id: string }
  metadata?: { retro?: string }
}

/** A shell that is about to start. */
export interface Launch {
  command: string
  shell: string
  env: Record<string, string | undefined>
}

export interface BusEvent {
  type: string
  location?: Context["location"]
  data: { sessionID: string; id?: string; text?: string; item?: { type: string } }
}

/** What the plugin remembers of a session. A subagent is one too. */
export interface Session {
  info: { id: string; parentID?: string }
  /** The person's own session, which may be this one. */
  root: Session
  /** The members of the last prompt, which show what kind of client sent it. */
  promptKeys?: string[]
  /** The last text of the turn. */
  reply?: string
  /** Whether the turn only goes on because retro asked. */
  continued?: boolean
  started?: Promise<void>
  queue: Promise<Reply>
  shell?: SetUp
}

export interface Reply {
  /** For the agent. */
  context?: string
  /** For the person. */
  message?: string
  /** Why the call is stopped. */
  deny?: string
  input?: Call["input"]
  /** The commands that input replaces. */
  replaced?: string[]
  shell?: SetUp
}

export interface SetUp {
  env?: Record<string, string>
  path?: string[]
  /** A command to run first, in zsh alone. */
  zsh?: string
}
