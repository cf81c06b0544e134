"""The commands of `noise-schedules`."""
