"""The hopscout command."""
