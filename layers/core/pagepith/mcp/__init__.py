"""Pages for an assistant, over the Model Context Protocol. It needs the extra `mcp`."""
