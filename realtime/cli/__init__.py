"""The commands: arguments and wiring. Heavy imports wait inside each command."""
