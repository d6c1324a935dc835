"""What a person looks at: the terminal, web pages, plots and printed lines."""
