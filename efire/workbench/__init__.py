"""A local web app to look through a run, judge its facts, and run it again."""
