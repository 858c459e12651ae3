"""The methods: easy first, the weights, the ILP and the ranking."""
