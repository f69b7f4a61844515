"""The parts of `extraction`: from the blocks of a reply to one program."""
