"""`course publish`: the class edition, which is the course without anything that gives answers."""
