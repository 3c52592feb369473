"""What a league shows: text for the terminal, spreadsheets, and web pages."""
