"""Does an answer hold up on inputs that its tests never tried?"""
