"""The commands: arguments and messages. Heavy imports wait inside each command."""
