"""One module for each dimension that an answer is graded on."""
