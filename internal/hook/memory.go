package hook

import "retro/internal/host"

// memoryIndex is the project's memory, for the agent of a host that loads none itself.
func (h *handler) memoryIndex() (string, error) {
	loader, ok := h.hooks.(host.MemoryLoader)
	if !ok || h.event.AgentID != "" {
		return "", nil
	}
	index, err := loader.LoadMemory(h.project.Root, h.workDir())
	if index.Text == "" {
		return "", err
	}
	text := "[retro] This project's memories are files in " + index.Dir + ". Read one when its line bears on the work. This is their index, MEMORY.md"
	if index.IsCut {
		text += ", without its end, which is over the limit"
	}
	return text + ":\n" + index.Text, err
}
