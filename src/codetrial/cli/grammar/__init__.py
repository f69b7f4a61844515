"""The flags of each family of commands. Nothing here imports anything heavy."""
