"""Industrial robot arms that move animated doors."""
