"""From text to mentions: distant supervision, and the sentence-level extractors that it trains."""
