"""`expert`: `hard`, with what the opponent's last games show. Importing its parts loads NumPy."""
