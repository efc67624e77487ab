# The manual's commands, run as they are written.
