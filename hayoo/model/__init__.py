"""The records and interfaces that cross folders."""
