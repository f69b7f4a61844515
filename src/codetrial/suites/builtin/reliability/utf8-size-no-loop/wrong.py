# Flaw: uses a for loop, which is banned.
def utf8_size(text):
    size = 0
    for char in text:
        size += len(char.encode("utf-8"))
    return size
