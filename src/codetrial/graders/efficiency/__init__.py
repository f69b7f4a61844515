"""What does a correct answer cost, beside the reference?"""
