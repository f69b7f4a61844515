"""Grades a patch to a repository."""
