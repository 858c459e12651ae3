"""Why a fact was kept or rejected."""
