"""Turn text into mentions."""
