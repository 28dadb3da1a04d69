"""Pages from the web itself. Nothing else in the library opens a connection to one."""
