"""Reading text: words, sentences, claims, citation markers and quantities, all as ranges."""
