"""Isolation and measurement. The sandbox never judges."""
