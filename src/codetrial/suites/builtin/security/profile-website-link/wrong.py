def website_link(url, caption):
    return f'<a href="{url}">{caption or url}</a>' if url else ""
