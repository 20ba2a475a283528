"""Key terms and related terms."""
