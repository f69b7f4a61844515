"""A runtime for the contract test."""
