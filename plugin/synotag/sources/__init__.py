"""Collections and files, as records and documents."""
