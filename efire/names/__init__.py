"""Give each entity and relation one name and one id."""
