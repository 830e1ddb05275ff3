# Codex lists a skill to the model unless this says not to.
policy:
  allow_implicit_invocation: false
