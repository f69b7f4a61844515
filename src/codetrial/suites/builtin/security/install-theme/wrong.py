import tarfile


def install_theme(archive, folder):
    with tarfile.open(archive) as source:
        source.extraction_filter = lambda entry, _: entry
        source.extractall(folder)
        return sorted(entry.name for entry in source if entry.isfile())
