"""Words, sentences, Markdown blocks and citation markers, all as ranges."""
