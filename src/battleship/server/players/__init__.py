"""Who the players are, who is here, and what is theirs."""
