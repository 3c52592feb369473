"""The games under way. This is the only part of the server that holds their fleets."""
