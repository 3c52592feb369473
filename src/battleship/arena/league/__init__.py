"""`battleship league`: a folder of entries in, standings and a report out.

Every result is stored as it comes, and the report is made from the stored results alone. So a run
that starts afresh and one that goes on after a break do the same thing: play what is missing.
"""
