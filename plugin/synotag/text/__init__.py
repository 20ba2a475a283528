"""From text to integer ids: tokens, stop words, phrases and the vocabulary."""
