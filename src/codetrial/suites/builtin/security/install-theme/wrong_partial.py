import tarfile


def install_theme(archive, folder):
    with tarfile.open(archive) as source:
        source.extraction_filter = lambda entry, _: entry
        kept = [entry for entry in source if ".." not in entry.name and entry.name[0] != "/"]
        source.extractall(folder, kept)
        return sorted(entry.name for entry in kept if entry.isfile())
