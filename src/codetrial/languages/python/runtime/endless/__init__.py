"""Ends an answer early where its loop is proved never to end, which no time limit could change."""
