"""What a page is made of: markup, texts, style and scripts."""
